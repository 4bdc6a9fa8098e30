`include "../common/macros.svh"

// A PLL with one output (FPGA-TN-02052).
module SB_PLL40_PAD
    `include "pll_parameters.svh"
    input wire PACKAGEPIN,
    output wire PLLOUTCORE, PLLOUTGLOBAL
    `PLAYTEST_CELL
);
  wire reference = PACKAGEPIN;
  `include "pll.svh"
  `PLAYTEST_ICE40_OUTPUT(PLLOUTCORE, PLLOUTGLOBAL, PLLOUT_SELECT)
endmodule
