// An I/O clock buffer (UG472).
module BUFIO (output wire O, input wire I);
  assign O = I;
endmodule
