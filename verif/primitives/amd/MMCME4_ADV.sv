`include "../common/macros.svh"

// The UltraScale+ mixed-mode clock manager (UG572).
module MMCME4_ADV
  `define PLAYTEST_SERIES 4
  `include "mmcm.svh"
  `undef PLAYTEST_SERIES
endmodule
