`include "../common/playtest_macros.svh"

// A FIFO with two clocks (UG953).
module xpm_fifo_async
  `include "playtest_xpm_fifo_header.svh"
  localparam bit IS_ASYNC = 1;
  wire read_clock = rd_clk;
  `include "playtest_xpm_fifo.svh"
endmodule
