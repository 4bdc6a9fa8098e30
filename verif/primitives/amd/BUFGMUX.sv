`include "../common/playtest_macros.svh"

// A glitch-free clock multiplexer, whose output is low while it switches (UG472).
module BUFGMUX
  `define PLAYTEST_IDLE_LEVEL 0
  `include "playtest_bufgmux.svh"
  `undef PLAYTEST_IDLE_LEVEL
endmodule
