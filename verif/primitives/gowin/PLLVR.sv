`include "../common/playtest_macros.svh"

// Gowin's PLL with a voltage regulator (UG286).
module PLLVR
  `include "playtest_rpll.svh"
endmodule
