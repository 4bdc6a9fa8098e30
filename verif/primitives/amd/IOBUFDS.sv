`include "../common/playtest_macros.svh"

// A differential bidirectional buffer. O follows IO (UG471).
module IOBUFDS
  `include "playtest_io_parameters.svh"
  (output wire O, inout wire IO, IOB, input wire I, T);
  assign IO = T ? 1'bz : I, IOB = T ? 1'bz : !I, O = IO;
endmodule
