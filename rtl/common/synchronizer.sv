// Two flip-flops for each bit that enters clk_i's domain. Bits arrive independently: a word needs cdc_handshake.
// In simulation each change takes two or three cycles, at random, so that an unsafe crossing fails.
module synchronizer #(
    parameter int Width = 1,
    parameter logic [Width-1:0] ResetValue = '0,
    // verilator lint_off UNUSEDPARAM
    parameter bit RandomDelay = 1'b1  // Off only where a bench must count an input's samples exactly.
    // verilator lint_on UNUSEDPARAM
) (
    input  logic             clk_i,
    input  logic             rst_ni,
    input  logic [Width-1:0] d_i,
    output logic [Width-1:0] q_o
);
  logic [Width-1:0] first_q;

`ifndef SYNTHESIS
  // verilator coverage_off
  logic [Width-1:0] previous_q;
  always_ff @(posedge clk_i) previous_q <= d_i;
  // verilator coverage_on
`endif

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      first_q <= ResetValue;
      q_o <= ResetValue;
    end else begin
      first_q <= d_i;
      q_o <= first_q;
`ifndef SYNTHESIS
      // verilator coverage_off
      if (RandomDelay && d_i != previous_q) begin
        first_q <= d_i ^ ((d_i ^ previous_q) & Width'({(Width + 31) / 32{$urandom}}));
      end
      // verilator coverage_on
`endif
    end
  end
endmodule
