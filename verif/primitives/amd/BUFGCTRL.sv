`include "../common/playtest_macros.svh"

// A glitch-free multiplexer of two clocks, with enables (UG472).
module BUFGCTRL #(
    parameter PRESELECT_I0 = "FALSE", PRESELECT_I1 = "FALSE", SIM_DEVICE = "7SERIES", STARTUP_SYNC = "FALSE",
    parameter CE_TYPE_CE0 = "SYNC", CE_TYPE_CE1 = "SYNC",
    parameter bit INIT_OUT = 0, IS_CE0_INVERTED = 0, IS_CE1_INVERTED = 0, IS_I0_INVERTED = 0, IS_I1_INVERTED = 0,
    parameter bit IS_IGNORE0_INVERTED = 0, IS_IGNORE1_INVERTED = 0, IS_S0_INVERTED = 0, IS_S1_INVERTED = 0
) (
    output wire O,
    input wire CE0, CE1, I0, I1, IGNORE0, IGNORE1, S0, S1
    `PLAYTEST_CELL
);
  `PLAYTEST_REQUIRE_TEXT(PRESELECT_I1, PRESELECT_I0 != "TRUE" || PRESELECT_I1 != "TRUE")
  `PLAYTEST_REQUIRE_TEXT(CE_TYPE_CE0, CE_TYPE_CE0 == "SYNC")
  `PLAYTEST_REQUIRE_TEXT(CE_TYPE_CE1, CE_TYPE_CE1 == "SYNC")
  playtest_clock_mux #(.IDLE_LEVEL(INIT_OUT), .PRESELECT({PRESELECT_I1 == "TRUE", PRESELECT_I0 == "TRUE"})) u_mux (
      .clocks({I1 ^ IS_I1_INVERTED, I0 ^ IS_I0_INVERTED}),
      .select({S1 ^ IS_S1_INVERTED, S0 ^ IS_S0_INVERTED}),
      .enable({CE1 ^ IS_CE1_INVERTED, CE0 ^ IS_CE0_INVERTED}),
      .immediate({IGNORE1 ^ IS_IGNORE1_INVERTED, IGNORE0 ^ IS_IGNORE0_INVERTED}),
      .clock(O));
endmodule
