`include "../common/playtest_macros.svh"

// A differential input buffer. O follows I, so a testbench need not drive IB (UG471).
module IBUFDS
  `include "playtest_io_parameters.svh"
  (output wire O, input wire I, IB);
  assign O = I;
endmodule
