`include "../common/playtest_macros.svh"

// A clock buffer with an enable. Its output is low while disabled (UG472, UG572).
module BUFGCE #(
    parameter CE_TYPE = "SYNC", SIM_DEVICE = "ULTRASCALE", STARTUP_SYNC = "FALSE",
    parameter bit IS_CE_INVERTED = 0, IS_I_INVERTED = 0
) (
    output wire O,
    input wire CE, I
    `PLAYTEST_CELL
);
  `PLAYTEST_REQUIRE_TEXT(CE_TYPE, CE_TYPE == "SYNC" || CE_TYPE == "ASYNC")
  wire clock = I ^ IS_I_INVERTED, enable = CE ^ IS_CE_INVERTED, gated;
  playtest_clock_gate u_gate (.*);
  assign O = CE_TYPE == "SYNC" ? gated : clock && enable;
endmodule
