`include "../common/playtest_macros.svh"

// An I/O cell (FPGA-TN-02026).
module SB_IO
  `include "playtest_io.svh"
endmodule
