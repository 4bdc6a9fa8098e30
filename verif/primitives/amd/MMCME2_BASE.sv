`include "../common/playtest_macros.svh"

// The 7 series mixed-mode clock manager (UG472).
module MMCME2_BASE
  `define PLAYTEST_SERIES 2
  `include "playtest_mmcm.svh"
  `undef PLAYTEST_SERIES
endmodule
