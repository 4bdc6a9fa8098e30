`include "../common/macros.svh"

// A PLL with two outputs (FPGA-TN-02052).
module SB_PLL40_2F_CORE
    `include "pll_parameters.svh"
    input wire REFERENCECLK,
    output wire PLLOUTCOREA, PLLOUTGLOBALA, PLLOUTCOREB, PLLOUTGLOBALB
    `PLAYTEST_CELL
);
  wire reference = REFERENCECLK;
  `include "pll.svh"
  `PLAYTEST_ICE40_OUTPUT(PLLOUTCOREA, PLLOUTGLOBALA, PLLOUT_SELECT_PORTA)
  `PLAYTEST_ICE40_OUTPUT(PLLOUTCOREB, PLLOUTGLOBALB, PLLOUT_SELECT_PORTB)
endmodule
