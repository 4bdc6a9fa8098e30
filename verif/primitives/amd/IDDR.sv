`include "../common/playtest_macros.svh"

// An input DDR register (UG471). Reset has priority over set.
module IDDR #(
    parameter DDR_CLK_EDGE = "OPPOSITE_EDGE", SRTYPE = "SYNC", MSGON = "TRUE", XON = "TRUE",
    parameter bit INIT_Q1 = 0, INIT_Q2 = 0, IS_C_INVERTED = 0, IS_D_INVERTED = 0
) (
    output wire Q1, Q2,
    input wire C, `PLAYTEST_HIGH(CE), input wire D, `PLAYTEST_LOW(R), `PLAYTEST_LOW(S)
    `PLAYTEST_CELL
);
  `PLAYTEST_REQUIRE_TEXT(DDR_CLK_EDGE, DDR_CLK_EDGE == "OPPOSITE_EDGE" || DDR_CLK_EDGE == "SAME_EDGE" ||
                         DDR_CLK_EDGE == "SAME_EDGE_PIPELINED")
  `PLAYTEST_REQUIRE_TEXT(SRTYPE, SRTYPE == "SYNC" || SRTYPE == "ASYNC")
`ifdef VERILATOR
  wire clock = C ^ IS_C_INVERTED, data = D ^ IS_D_INVERTED;
  wire async_reset = SRTYPE == "ASYNC" && R, async_set = SRTYPE == "ASYNC" && S && !R;
  logic rising = INIT_Q1, rising_delayed = INIT_Q1, falling = INIT_Q2, falling_delayed = INIT_Q2;

  always @(posedge clock or posedge async_reset or posedge async_set)
    if (R || S) {rising, rising_delayed, falling_delayed} <= {3{!R}};
    else if (CE) {rising, rising_delayed, falling_delayed} <= {data, rising, falling};
  always @(negedge clock or posedge async_reset or posedge async_set)
    if (R || S) falling <= !R;
    else if (CE) falling <= data;

  assign Q1 = DDR_CLK_EDGE == "SAME_EDGE_PIPELINED" ? rising_delayed : rising;
  assign Q2 = DDR_CLK_EDGE == "OPPOSITE_EDGE" ? falling : falling_delayed;
`endif
endmodule
