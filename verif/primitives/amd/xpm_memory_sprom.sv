`include "../common/playtest_macros.svh"

// A single-port ROM (UG953).
module xpm_memory_sprom
  `define PLAYTEST_WRITE_MODE "read_first"
  `include "playtest_xpm_memory_header.svh"
  localparam bit [1:0] READS = 2'b01, WRITES = 2'b00;
  `include "playtest_xpm_memory.svh"
endmodule
