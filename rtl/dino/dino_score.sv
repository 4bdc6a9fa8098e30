// The score and the high score: as numbers to compare, and as digits to show, so that nothing is divided.
module dino_score
  import dino_pkg::*;
#(
    parameter int NightPoints = 700
) (
    input  logic   clk_i,
    input  logic   rst_ni,   // Resets the high score.
    input  logic   clear_i,  // Resets all other state.
    input  logic   step_i,
    input  speed_t speed_i,
    input  logic   record_i,  // Updates the high score if the score exceeds it.
    output score_t score_o,
    output logic   nightfall_o  // With step_i, every NightPoints.
);
  localparam logic [15:0] PointLength = 16'(40 << Fraction);
  localparam logic [16:0] MaxPoints = 99_999;
  localparam int NightWidth = $clog2(NightPoints);

  logic [15:0] distance_q, distance;
  logic [16:0] points_q, high_points_q;
  logic [NightWidth-1:0] since_night_q;
  logic [5:0] blink_q;
  digits_t digits_q, high_digits_q;
  logic point_reached, add_point;

  function automatic digits_t increment_digits(digits_t digits);
    logic carry = 1'b1;
    for (int i = 0; i < 5; i++) begin
      increment_digits[i] = carry && digits[i] == 4'd9 ? '0 : digits[i] + 4'(carry);
      carry &= digits[i] == 4'd9;
    end
  endfunction

  assign distance = distance_q + 16'(speed_i);
  assign point_reached = distance >= PointLength;
  assign add_point = point_reached && points_q != MaxPoints;
  assign nightfall_o = add_point && since_night_q == NightWidth'(NightPoints - 1);

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      {distance_q, points_q, digits_q, since_night_q, blink_q} <= '0;
    end else if (step_i) begin
      distance_q <= point_reached ? distance - PointLength : distance;
      if (blink_q != '0) blink_q <= blink_q - 1'b1;
      if (add_point) begin
        points_q <= points_q + 1'b1;
        digits_q <= increment_digits(digits_q);
        since_night_q <= nightfall_o ? '0 : since_night_q + 1'b1;
        if (digits_q[1:0] == 8'h99) blink_q <= '1;
      end
    end
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) {high_points_q, high_digits_q} <= '0;
    else if (record_i && points_q > high_points_q) {high_points_q, high_digits_q} <= {points_q, digits_q};
  end

  assign score_o = '{digits: digits_q, high_digits: high_digits_q, blinking: blink_q[3]};
endmodule
