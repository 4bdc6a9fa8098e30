`include "../common/playtest_macros.svh"

// The UltraScale mixed-mode clock manager (UG572).
module MMCME3_ADV
  `define PLAYTEST_SERIES 3
  `include "playtest_mmcm.svh"
  `undef PLAYTEST_SERIES
endmodule
