`include "../common/playtest_macros.svh"

// A PLL with two outputs (FPGA-TN-02052).
module SB_PLL40_2F_PAD
    `include "playtest_ice40_pll_parameters.svh"
    input wire PACKAGEPIN,
    output wire PLLOUTCOREA, PLLOUTGLOBALA, PLLOUTCOREB, PLLOUTGLOBALB
    `PLAYTEST_CELL
);
  wire reference = PACKAGEPIN;
  `include "playtest_ice40_pll.svh"
  `PLAYTEST_ICE40_OUTPUT(PLLOUTCOREA, PLLOUTGLOBALA, PLLOUT_SELECT_PORTA)
  `PLAYTEST_ICE40_OUTPUT(PLLOUTCOREB, PLLOUTGLOBALB, PLLOUT_SELECT_PORTB)
endmodule
