`include "../common/playtest_macros.svh"

// A differential input buffer with both outputs, which follow I (UG471).
module IBUFDS_DIFF_OUT
  `include "playtest_io_parameters.svh"
  (output wire O, OB, input wire I, IB);
  assign O = I, OB = !I;
endmodule
