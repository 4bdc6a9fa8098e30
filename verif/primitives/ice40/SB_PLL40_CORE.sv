`include "../common/playtest_macros.svh"

// A PLL with one output (FPGA-TN-02052).
module SB_PLL40_CORE
    `include "playtest_ice40_pll_parameters.svh"
    input wire REFERENCECLK,
    output wire PLLOUTCORE, PLLOUTGLOBAL
    `PLAYTEST_CELL
);
  wire reference = REFERENCECLK;
  `include "playtest_ice40_pll.svh"
  `PLAYTEST_ICE40_OUTPUT(PLLOUTCORE, PLLOUTGLOBAL, PLLOUT_SELECT)
endmodule
