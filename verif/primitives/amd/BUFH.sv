// A horizontal clock buffer (UG472).
module BUFH (output wire O, input wire I);
  assign O = I;
endmodule
