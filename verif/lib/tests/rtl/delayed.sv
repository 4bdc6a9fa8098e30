// A register with a delay.
module delayed (
    input  logic       clk_i,
    input  logic [7:0] d_i,
    output logic [7:0] q_o
);
  always @(posedge clk_i) q_o <= #3 d_i;
endmodule
