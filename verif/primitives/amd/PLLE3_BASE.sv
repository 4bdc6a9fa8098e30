`include "../common/macros.svh"

// The UltraScale PLL (UG572).
module PLLE3_BASE
  `define PLAYTEST_SERIES 3
  `include "pll.svh"
  `undef PLAYTEST_SERIES
endmodule
