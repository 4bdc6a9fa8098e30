`include "../common/playtest_macros.svh"

// An output DDR register (FPGA-TN-02035). D0 and then D1 are sent, from the second rising edge after the one that
// samples them.
module ODDRX1F #(
    parameter GSR = "ENABLED"
) (
    input wire SCLK, `PLAYTEST_LOW(RST), input wire D0, D1,
    output wire Q
    `PLAYTEST_CELL
);
`ifdef VERILATOR
  logic [2:0][1:0] stages = 0;
  logic level = 0;
  assign Q = level;
  always @(posedge SCLK or posedge RST) stages <= RST ? 6'b0 : {stages[1:0], D1, D0};
  always @(posedge SCLK or negedge SCLK or posedge RST) level <= !RST && (SCLK ? stages[1][0] : stages[2][1]);
`endif
endmodule
