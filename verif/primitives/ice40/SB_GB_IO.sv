`include "../common/playtest_macros.svh"

// An I/O cell that also drives a global buffer (FPGA-TN-02026).
module SB_GB_IO
  `include "playtest_io.svh"
endmodule
