`include "../common/playtest_macros.svh"

// A regional clock buffer that divides by 1 to 8. "BYPASS" ignores CE and CLR (UG472).
module BUFR #(
    parameter BUFR_DIVIDE = "BYPASS", SIM_DEVICE = "7SERIES"
) (
    output wire O,
    `PLAYTEST_HIGH(CE), `PLAYTEST_LOW(CLR),
    input wire I
    `PLAYTEST_CELL
);
  localparam bit IS_BYPASSED = BUFR_DIVIDE == "BYPASS";
  localparam int DIVISOR = IS_BYPASSED ? 1 : int'(BUFR_DIVIDE) - int'("0");
  `PLAYTEST_REQUIRE_TEXT(BUFR_DIVIDE, DIVISOR >= 1 && DIVISOR <= 8)
  wire divided;
  playtest_clock_divider #(DIVISOR) u_divider (.clock(I), .enable(CE), .clear(CLR), .divided);
  assign O = IS_BYPASSED ? I : divided;
endmodule
