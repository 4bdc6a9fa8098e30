`include "../common/playtest_macros.svh"

// A FIFO with two clocks.
module dcfifo
  `include "playtest_dcfifo.svh"
endmodule
