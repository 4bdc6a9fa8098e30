// Sine and cosine of an angle from -pi to pi, one a cycle, after Iterations + 2 cycles.
// The whole pipeline stalls while out_ready_i is low and a result is valid. The reset is synchronous.
module cordic
  import cordic_pkg::*;
#(
    // Each adds about one bit of precision.
    parameter int Iterations = 20,
    // Fraction bits that are carried beyond the result's 16; from 0 to 12.
    parameter int GuardBits  = 8
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic   in_valid_i,
    output logic   in_ready_o,
    input  angle_t angle_i,

    output logic     out_valid_o,
    input  logic     out_ready_i,
    output sin_cos_t result_o
);
  localparam int Precision = FractionBits + GuardBits;
  localparam int Last = Iterations + 1;

  // The top bits are spare: 32 is the width of a PE's words, and the cheapest to simulate.
  typedef logic signed [31:0] word_t;

  localparam word_t HalfTurn = word_t'(round_q32(PiQ32, Precision));
  localparam word_t QuarterTurn = word_t'(round_q32(PiQ32 / 2, Precision));
  localparam word_t Gain = word_t'(round_q32(GainQ32, Precision));
  localparam word_t HalfLsb = word_t'((1 << GuardBits) >> 1);

  logic [Last:0] valid_q;
  logic advance;

  assign out_valid_o = valid_q[Last];
  assign advance = !out_valid_o || out_ready_i;
  assign in_ready_o = advance;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) valid_q <= '0;
    else if (advance) valid_q <= {valid_q[Last-1:0], in_valid_i};
  end

  // The rotations reach only about 100 degrees, so a wider angle starts from the opposite side.
  word_t angle;
  logic  folds;
  assign angle = word_t'(angle_i) <<< GuardBits;
  assign folds = angle > QuarterTurn || angle < -QuarterTurn;

  // Returns `value` if `residual` is not negative, and otherwise `-value`.
  function automatic word_t apply_sign(word_t residual, word_t value);
    return (value ^ (residual >>> 31)) - (residual >>> 31);
  endfunction

  for (genvar i = 0; i <= Iterations; i++) begin : g_stage
    word_t x_q, y_q;
    /* verilator lint_off UNUSEDSIGNAL */  // The last stage does not use the residual angle.
    word_t z_q;
    /* verilator lint_on UNUSEDSIGNAL */

    if (i == 0) begin : g_fold
      always_ff @(posedge clk_i) begin
        if (advance) begin
          x_q <= folds ? -Gain : Gain;
          y_q <= '0;
          z_q <= folds ? angle - apply_sign(angle, HalfTurn) : angle;
        end
      end
    end else begin : g_rotate
      localparam word_t Step = word_t'(round_q32(get_atan_q32(i - 1), Precision));
      word_t x, y, z;
      assign x = g_stage[i-1].x_q;
      assign y = g_stage[i-1].y_q;
      assign z = g_stage[i-1].z_q;

      always_ff @(posedge clk_i) begin
        if (advance) begin
          x_q <= x - apply_sign(z, y >>> (i - 1));
          y_q <= y + apply_sign(z, x >>> (i - 1));
          z_q <= z - apply_sign(z, Step);
        end
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (advance) begin
      result_o.sin <= unit_t'((g_stage[Iterations].y_q + HalfLsb) >>> GuardBits);
      result_o.cos <= unit_t'((g_stage[Iterations].x_q + HalfLsb) >>> GuardBits);
    end
  end

`ifndef SYNTHESIS
  angle_is_in_range :
  assume property (@(posedge clk_i) disable iff (!rst_ni)
    in_valid_i |-> angle_i >= angle_t'(-Pi) && angle_i <= angle_t'(Pi));

  result_waits_until_taken :
  assert property (@(posedge clk_i) disable iff (!rst_ni)
    out_valid_o && !out_ready_i |=> out_valid_o && $stable(result_o));
`endif
endmodule
