`include "../common/playtest_macros.svh"

// A simple dual-port RAM (UG953).
module xpm_memory_sdpram
  `define PLAYTEST_WRITE_MODE "no_change"
  `include "playtest_xpm_memory_header.svh"
  localparam bit [1:0] READS = 2'b10, WRITES = 2'b01;
  `include "playtest_xpm_memory.svh"
endmodule
