`include "../common/playtest_macros.svh"

// A PLL with one output, which also passes its reference on (FPGA-TN-02052).
module SB_PLL40_2_PAD
    `include "playtest_ice40_pll_parameters.svh"
    input wire PACKAGEPIN,
    output wire PLLOUTCOREA, PLLOUTGLOBALA, PLLOUTCOREB, PLLOUTGLOBALB
    `PLAYTEST_CELL
);
  wire reference = PACKAGEPIN;
  `include "playtest_ice40_pll.svh"
  assign PLLOUTCOREA = reference, PLLOUTGLOBALA = reference;
  `PLAYTEST_ICE40_OUTPUT(PLLOUTCOREB, PLLOUTGLOBALB, PLLOUT_SELECT_PORTB)
endmodule
