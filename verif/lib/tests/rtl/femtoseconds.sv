`timescale 1ps / 1fs
// An oscillator whose half period is not a whole number of picoseconds.
module femtoseconds (
    input  logic        clk_i,
    output logic        fast_clk_o = 0,
    output logic [31:0] fast_count_o = 0,
    output logic [63:0] last_edge_fs_o = 0
);
  always #1666.667 fast_clk_o = !fast_clk_o;
  always @(posedge fast_clk_o) begin
    fast_count_o   <= fast_count_o + 1;
    last_edge_fs_o <= longint'($realtime * 1000);
  end
endmodule
