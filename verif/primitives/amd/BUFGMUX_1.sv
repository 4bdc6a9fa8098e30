`include "../common/playtest_macros.svh"

// A glitch-free clock multiplexer, whose output is high while it switches (UG472).
module BUFGMUX_1
  `define PLAYTEST_IDLE_LEVEL 1
  `include "playtest_bufgmux.svh"
  `undef PLAYTEST_IDLE_LEVEL
endmodule
