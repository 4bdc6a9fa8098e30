// The reset synchronizer of one clock domain. rst_no asserts at power-up, and asynchronously when rst_ni falls. It
// deasserts on the second edge of clk_i after rst_ni rises.
module reset_synchronizer (
    input  logic clk_i,
    input  logic rst_ni,  // Asynchronous.
    output logic rst_no
);
  // verilator lint_off PROCASSINIT
  logic first_q = 1'b0, second_q = 1'b0;
  // verilator lint_on PROCASSINIT

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) {second_q, first_q} <= '0;
    else {second_q, first_q} <= {first_q, 1'b1};
  end

  assign rst_no = second_q;
endmodule
