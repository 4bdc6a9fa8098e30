`include "../common/playtest_macros.svh"

// A clock divider (UG286).
module CLKDIV #(
    parameter DIV_MODE = "2", GSREN = "false"
) (
    input wire HCLKIN, `PLAYTEST_HIGH(RESETN), input wire CALIB,
    output wire CLKOUT
    `PLAYTEST_CELL
);
  localparam int DIVISOR = int'(DIV_MODE) - int'("0");
  `PLAYTEST_REQUIRE_TEXT(DIV_MODE, DIVISOR inside {2, 4, 5, 8})
  playtest_clock_divider #(DIVISOR) u_divider (.clock(HCLKIN), .enable(1'b1), .clear(!RESETN), .divided(CLKOUT));
endmodule
