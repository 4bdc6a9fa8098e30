`include "../common/playtest_macros.svh"

// A differential output buffer (UG471).
module OBUFDS
  `include "playtest_io_parameters.svh"
  (output wire O, OB, input wire I);
  assign O = I, OB = !I;
endmodule
