// An output buffer (FPGA-TN-02032).
module OB (input wire I, output wire O);
  assign O = I;
endmodule
