// A tri-state output buffer (FPGA-TN-02032).
module OBZ (input wire I, T, output wire O);
  assign O = T ? 1'bz : I;
endmodule
