`include "../common/playtest_macros.svh"

// A distributed RAM with a second read port (UG953).
module xpm_memory_dpdistram
  `define PLAYTEST_WRITE_MODE "read_first"
  `include "playtest_xpm_memory_header.svh"
  localparam bit [1:0] READS = 2'b11, WRITES = 2'b01;
  `include "playtest_xpm_memory.svh"
endmodule
