`include "../common/playtest_macros.svh"

// The UltraScale PLL (UG572).
module PLLE3_ADV
  `define PLAYTEST_SERIES 3
  `include "playtest_amd_pll.svh"
  `undef PLAYTEST_SERIES
endmodule
