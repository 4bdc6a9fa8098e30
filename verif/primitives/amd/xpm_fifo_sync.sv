`include "../common/playtest_macros.svh"

// A FIFO with one clock (UG953).
module xpm_fifo_sync
  `include "playtest_xpm_fifo_header.svh"
  localparam bit IS_ASYNC = 0;
  wire read_clock = wr_clk;
  `include "playtest_xpm_fifo.svh"
endmodule
