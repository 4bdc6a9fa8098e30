`include "../common/playtest_macros.svh"

// A clock buffer that divides by 1 to 8 (UG572).
module BUFGCE_DIV #(
    parameter int BUFGCE_DIVIDE = 1,
    parameter CE_TYPE = "SYNC", HARDSYNC_CLR = "FALSE", SIM_DEVICE = "ULTRASCALE", STARTUP_SYNC = "FALSE",
    parameter bit IS_CE_INVERTED = 0, IS_CLR_INVERTED = 0, IS_I_INVERTED = 0
) (
    output wire O,
    `PLAYTEST_HIGH(CE), `PLAYTEST_LOW(CLR),
    input wire I
    `PLAYTEST_CELL
);
  localparam int DIVISOR = BUFGCE_DIVIDE;
  `PLAYTEST_REQUIRE_NUMBER(BUFGCE_DIVIDE, DIVISOR >= 1 && DIVISOR <= 8)
  `PLAYTEST_REQUIRE_TEXT(CE_TYPE, CE_TYPE == "SYNC")
  `PLAYTEST_REQUIRE_TEXT(HARDSYNC_CLR, HARDSYNC_CLR == "FALSE")
  playtest_clock_divider #(DIVISOR) u_divider (
      .clock(I ^ IS_I_INVERTED), .enable(CE ^ IS_CE_INVERTED), .clear(CLR ^ IS_CLR_INVERTED), .divided(O));
endmodule
