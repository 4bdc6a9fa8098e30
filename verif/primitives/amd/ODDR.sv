`include "../common/playtest_macros.svh"

// An output DDR register (UG471). Reset has priority over set.
module ODDR #(
    parameter DDR_CLK_EDGE = "OPPOSITE_EDGE", SRTYPE = "SYNC", MSGON = "TRUE", XON = "TRUE",
    parameter bit INIT = 0, IS_C_INVERTED = 0, IS_D1_INVERTED = 0, IS_D2_INVERTED = 0
) (
    output wire Q,
    input wire C, `PLAYTEST_HIGH(CE), input wire D1, D2, `PLAYTEST_LOW(R), `PLAYTEST_LOW(S)
    `PLAYTEST_CELL
);
  `PLAYTEST_REQUIRE_TEXT(DDR_CLK_EDGE, DDR_CLK_EDGE == "OPPOSITE_EDGE" || DDR_CLK_EDGE == "SAME_EDGE")
  `PLAYTEST_REQUIRE_TEXT(SRTYPE, SRTYPE == "SYNC" || SRTYPE == "ASYNC")
`ifdef VERILATOR
  wire clock = C ^ IS_C_INVERTED, first = D1 ^ IS_D1_INVERTED, second = D2 ^ IS_D2_INVERTED;
  wire async_reset = SRTYPE == "ASYNC" && R, async_set = SRTYPE == "ASYNC" && S && !R;
  logic level = INIT, saved = INIT;
  assign Q = level;

  always @(posedge clock or negedge clock or posedge async_reset or posedge async_set)
    if (R || S) {level, saved} <= {2{!R}};
    else if (CE && clock) {level, saved} <= {first, second};
    else if (CE) level <= DDR_CLK_EDGE == "SAME_EDGE" ? saved : second;
`endif
endmodule
