// An input buffer (FPGA-TN-02032).
module IB (input wire I, output wire O);
  assign O = I;
endmodule
