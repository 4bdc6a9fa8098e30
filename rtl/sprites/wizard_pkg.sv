// The demonstration game: its state, and the objects that show it.
package wizard_pkg;
  import sprite_art_pkg::*;
  import sprite_pkg::*;

  // The bats come first, so that their two collision words hold every pair that matters.
  localparam int Player = 2, Bolts = 3;

  typedef struct packed {logic fire, right, left;} pad_t;

  typedef struct packed {
    logic [4:0] life;  // 0 is no bolt.
    logic leftwards;
    logic signed [9:0] x;
  } bolt_t;

  typedef struct packed {
    logic [8:0] x;
    logic leftwards;
    logic [3:0] stride;
    logic [1:0] wounds;
    logic [3:0] tens, ones;
    logic [3:0] shake;
  } wizard_t;

  typedef bolt_t [Bolts-1:0] bolts_t;
  typedef logic [1:0][8:0] bats_t;  // How far each has flown.

  typedef struct packed {
    control_t control;
    point_t position;
    image_t image;
  } object_t;

  function automatic logic [7:0] get_camera_x(logic [8:0] wizard_x);
    return wizard_x < 9'd92 ? 8'd0 : wizard_x > 9'd292 ? 8'd200 : 8'(wizard_x - 9'd92);
  endfunction

  function automatic object_t make_object(logic [15:0] base, logic [7:0] width, logic [7:0] height, logic [2:0] layer,
                                          logic [11:0] x, logic [11:0] y, logic [5:0] frame = '0, logic overlay = 1'b0);
    return '{'{height, width, layer, overlay, 1'b1}, '{y, x}, '{frame, base}};
  endfunction

  // verilator lint_off UNUSEDSIGNAL
  function automatic object_t get_object(logic [3:0] index, wizard_t wizard, bolts_t bolts, bats_t bats);
    logic [8:0] flown = bats[index[0]];
    logic [3:0] bob = flown[4] ? ~flown[3:0] : flown[3:0];
    bolt_t bolt = index[2] ? (index[0] ? bolts[2] : bolts[1]) : bolts[0];
    logic [11:0] tile = index[0] ? 12'd0 : 12'd200;
    // verilator lint_on UNUSEDSIGNAL
    unique case (index)
      0, 1:
      get_object = make_object(16'(BatStart), 8'(BatWidth), 8'(BatHeight / 4), 3'd5,
                               index[0] ? 12'(flown) - 12'd56 : 12'd455 - 12'(flown), 12'd96 + 12'(bob),
                               6'(flown[3:2]));
      // The player is drawn behind the trees while facing left.
      2:
      get_object = make_object(16'(PlayerStart), 8'(PlayerWidth), 8'(PlayerHeight / 8), wizard.leftwards ? 3'd2 : 3'd4,
                               12'(wizard.x), 12'd103, 6'({wizard.leftwards, wizard.stride[3:2]}));
      3, 4, 5: begin
        get_object = make_object(16'(BoltStart), 8'(BoltWidth), 8'(BoltHeight / 2), 3'd6, 12'(bolt.x), 12'd106,
                                 6'(bolt.life[1]));
        get_object.control.valid = bolt.life != '0;
      end
      6:
      get_object = make_object(16'(HeartsStart), 8'(HeartsWidth), 8'(HeartsHeight / 3), 3'd7, 12'd4, 12'd4,
                               6'(wizard.wounds), 1'b1);
      7, 8:
      get_object = make_object(16'(DigitsStart), 8'(DigitsWidth), 8'(DigitsHeight / 10), 3'd7,
                               index[0] ? 12'd183 : 12'd190, 12'd4, 6'(index[0] ? wizard.tens : wizard.ones), 1'b1);
      9, 10: get_object = make_object(16'(TreeStart), 8'(TreeWidth), 8'(TreeHeight), 3'd3, tile + 12'd44, 12'd64);
      11, 12: get_object = make_object(16'(GroundStart), 8'(GroundWidth), 8'(GroundHeight), 3'd1, tile, 12'd122);
      // The hills follow the camera at half its speed.
      13, 14:
      get_object = make_object(16'(HillsStart), 8'(HillsWidth), 8'(HillsHeight), 3'd0,
                               tile + 12'(get_camera_x(wizard.x) >> 1), 12'd54);
      15: get_object = make_object(16'(MoonStart), 8'(MoonWidth), 8'(MoonHeight), 3'd0, 12'd48, 12'd12, '0, 1'b1);
    endcase
  endfunction
endpackage
