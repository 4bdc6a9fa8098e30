`include "../common/playtest_macros.svh"

// An input DDR register (FPGA-TN-02035). Q0 is from a rising edge and Q1 from the falling edge after it, and both
// appear at the next rising edge.
module IDDRX1F #(
    parameter GSR = "ENABLED"
) (
    input wire D, SCLK, `PLAYTEST_LOW(RST),
    output wire Q0, Q1
    `PLAYTEST_CELL
);
`ifdef VERILATOR
  logic rising = 0, falling = 0;
  logic [1:0] word = 0;
  assign {Q1, Q0} = word;
  always @(posedge SCLK or posedge RST) {word, rising} <= RST ? 3'b0 : {falling, rising, D};
  always @(negedge SCLK or posedge RST) falling <= !RST && D;
`endif
endmodule
