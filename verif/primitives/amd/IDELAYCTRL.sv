`include "../common/playtest_macros.svh"

// The calibration of the delay taps (UG471). RDY rises four reference cycles after RST.
module IDELAYCTRL #(
    parameter SIM_DEVICE = "7SERIES"
) (
    output wire RDY,
    input wire REFCLK, `PLAYTEST_LOW(RST)
    `PLAYTEST_CELL
);
`ifdef VERILATOR
  logic [3:0] stages = 0;
  assign RDY = stages[3];
  always @(posedge REFCLK or posedge RST) stages <= RST ? 4'b0 : {stages[2:0], 1'b1};
`endif
endmodule
