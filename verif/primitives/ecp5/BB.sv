// A bidirectional buffer (FPGA-TN-02032).
module BB (input wire I, T, output wire O, inout wire B);
  assign B = T ? 1'bz : I, O = B;
endmodule
