// Detects a jump or a duck from the sensor's acceleration and pitch.
module dino_motion
  import dino_sensor_pkg::*;
#(
    parameter int TimeoutCycles = 230_400  // Cycles without a valid packet until both readings are invalidated.
) (
    input  logic               clk_i,
    input  logic               rst_ni,
    input  logic               valid_i,
    input  logic        [ 7:0] kind_i,
    input  logic signed [15:0] x_i,
    input  logic signed [15:0] y_i,
    output motion_t            motion_o  // Two cycles after valid_i.
);
  localparam logic [7:0] Acceleration = 8'h51, Angle = 8'h53;
  localparam logic signed [15:0] FreeFall = -16'sd512, UprightPitch = 16'sd10240;
  localparam int IdleWidth = $clog2(TimeoutCycles);

  logic [IdleWidth-1:0] idle_cycles_q;
  logic has_acceleration_q, has_angle_q, falling_q, crouched_q, readings_valid;

  assign readings_valid = has_acceleration_q && has_angle_q;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      {has_acceleration_q, has_angle_q, falling_q, crouched_q} <= '0;
      idle_cycles_q <= '0;
      motion_o <= '0;
    end else begin
      motion_o <= '{jump: readings_valid && falling_q && !crouched_q, duck: readings_valid && crouched_q};
      if (valid_i) begin
        idle_cycles_q <= '0;
        if (kind_i == Acceleration) {has_acceleration_q, falling_q} <= {1'b1, x_i >= FreeFall};
        if (kind_i == Angle) {has_angle_q, crouched_q} <= {1'b1, y_i < UprightPitch};
      end else begin
        idle_cycles_q <= idle_cycles_q + 1'b1;  // Wrapping is harmless: the readings are already invalid.
        if (idle_cycles_q == IdleWidth'(TimeoutCycles - 1)) {has_acceleration_q, has_angle_q} <= '0;
      end
    end
  end
endmodule
