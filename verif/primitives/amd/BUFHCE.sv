`include "../common/playtest_macros.svh"

// A horizontal clock buffer with an enable. Its output is INIT_OUT while disabled (UG472).
module BUFHCE #(
    parameter CE_TYPE = "SYNC",
    parameter bit INIT_OUT = 0, IS_CE_INVERTED = 0
) (
    output wire O,
    input wire CE, I
    `PLAYTEST_CELL
);
  `PLAYTEST_REQUIRE_TEXT(CE_TYPE, CE_TYPE == "SYNC" || CE_TYPE == "ASYNC")
  wire enable = CE ^ IS_CE_INVERTED, gated;
  playtest_clock_gate #(.IDLE_LEVEL(INIT_OUT)) u_gate (.clock(I), .*);
  assign O = CE_TYPE == "SYNC" ? gated : enable ? I : INIT_OUT;
endmodule
