`include "../common/playtest_macros.svh"

// The 7 series PLL (UG472).
module PLLE2_BASE
  `define PLAYTEST_SERIES 2
  `include "playtest_amd_pll.svh"
  `undef PLAYTEST_SERIES
endmodule
