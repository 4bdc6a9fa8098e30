// Written by `playtest assets`.
package sprite_art_pkg;
  // verilator lint_off UNUSEDPARAM
  localparam int PlayerStart = 0;
  localparam int PlayerWidth = 16;
  localparam int PlayerHeight = 192;
  localparam int BatStart = 3072;
  localparam int BatWidth = 16;
  localparam int BatHeight = 40;
  localparam int BoltStart = 3712;
  localparam int BoltWidth = 8;
  localparam int BoltHeight = 10;
  localparam int HeartsStart = 3792;
  localparam int HeartsWidth = 26;
  localparam int HeartsHeight = 21;
  localparam int DigitsStart = 4338;
  localparam int DigitsWidth = 6;
  localparam int DigitsHeight = 80;
  localparam int TreeStart = 4818;
  localparam int TreeWidth = 44;
  localparam int TreeHeight = 64;
  localparam int MoonStart = 7634;
  localparam int MoonWidth = 128;
  localparam int MoonHeight = 36;
  localparam int GroundStart = 12242;
  localparam int GroundWidth = 200;
  localparam int GroundHeight = 28;
  localparam int HillsStart = 17842;
  localparam int HillsWidth = 200;
  localparam int HillsHeight = 72;
  // verilator lint_on UNUSEDPARAM
endpackage
