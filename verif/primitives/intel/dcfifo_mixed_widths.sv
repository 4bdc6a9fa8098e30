`include "../common/playtest_macros.svh"

// A FIFO with two clocks and two widths.
module dcfifo_mixed_widths
  `include "playtest_dcfifo.svh"
endmodule
