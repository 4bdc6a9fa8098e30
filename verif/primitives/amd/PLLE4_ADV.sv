`include "../common/playtest_macros.svh"

// The UltraScale+ PLL (UG572).
module PLLE4_ADV
  `define PLAYTEST_SERIES 4
  `include "playtest_amd_pll.svh"
  `undef PLAYTEST_SERIES
endmodule
