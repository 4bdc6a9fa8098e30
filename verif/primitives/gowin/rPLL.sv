`include "../common/playtest_macros.svh"

// Gowin's PLL (UG286).
module rPLL
  `include "playtest_rpll.svh"
endmodule
