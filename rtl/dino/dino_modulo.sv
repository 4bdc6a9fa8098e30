// Pipelined restoring division that outputs only the remainder. It accepts new operands on every cycle.
module dino_modulo (
    input  logic        clk_i,
    input  logic        rst_ni,
    input  logic        valid_i,
    input  logic [10:0] dividend_i,
    input  logic [ 9:0] divisor_i,   // Not zero.
    output logic        valid_o,     // Four cycles after valid_i.
    output logic [ 9:0] remainder_o  // Holds the last result.
);
  localparam int Stages = 4, StepsPerStage = 3;

  // Performs StepsPerStage division steps, subtracting divisor << max_shift first.
  function automatic logic [10:0] reduce_remainder(logic [10:0] remainder, logic [9:0] divisor, int max_shift);
    reduce_remainder = remainder;
    for (int shift = max_shift; shift > max_shift - StepsPerStage && shift >= 0; shift--) begin
      if (reduce_remainder >> shift >= 11'(divisor)) reduce_remainder -= 11'(divisor) << shift;
    end
  endfunction

  logic [Stages:1] valid_q;
  logic [10:0] rest_q[1:Stages-1];
  logic [9:0] divisor_q[1:Stages-1];

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) valid_q <= '0;
    else valid_q <= {valid_q[Stages-1:1], valid_i};
  end

  always_ff @(posedge clk_i) begin
    if (valid_q[3]) remainder_o <= 10'(reduce_remainder(rest_q[3], divisor_q[3], 1));
    if (valid_q[2]) {rest_q[3], divisor_q[3]} <= {reduce_remainder(rest_q[2], divisor_q[2], 4), divisor_q[2]};
    if (valid_q[1]) {rest_q[2], divisor_q[2]} <= {reduce_remainder(rest_q[1], divisor_q[1], 7), divisor_q[1]};
    if (valid_i) {rest_q[1], divisor_q[1]} <= {reduce_remainder(dividend_i, divisor_i, 10), divisor_i};
  end

  assign valid_o = valid_q[Stages];
endmodule
