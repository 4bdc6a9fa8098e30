`include "../common/playtest_macros.svh"

// A differential tri-state output buffer (UG471).
module OBUFTDS
  `include "playtest_io_parameters.svh"
  (output wire O, OB, input wire I, T);
  assign O = T ? 1'bz : I, OB = T ? 1'bz : !I;
endmodule
