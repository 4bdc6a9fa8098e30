// A multi-region clock buffer (UG472).
module BUFMR (output wire O, input wire I);
  assign O = I;
endmodule
