// The night timer, the fade between day and night, and the moon's phase and position.
module dino_night
  import dino_pkg::*;
#(
    parameter int NightFrames = 720  // At most 990, so that the moon has set when the timer stops.
) (
    input  logic   clk_i,
    input  logic   clear_i,
    input  logic   step_i,
    input  logic   nightfall_i,
    output night_t night_o
);
  localparam logic [2:0] LastPhase = 6;

  logic [9:0] timer_q;  // Frames since nightfall. Saturates.
  logic [2:0] phase_q;
  night_rate_t rate_q;
  logic dark;

  assign dark = nightfall_i || timer_q < 10'(NightFrames - 1);

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      timer_q <= '1;
      phase_q <= LastPhase;
      rate_q <= '0;
    end else if (step_i) begin
      if (nightfall_i) begin
        timer_q <= '0;
        phase_q <= phase_q == LastPhase ? '0 : phase_q + 1'b1;
      end else if (timer_q != '1) begin
        timer_q <= timer_q + 1'b1;
      end
      if (rate_q != {6{dark}}) rate_q <= dark ? rate_q + 1'b1 : rate_q - 1'b1;
    end
  end

  assign night_o = '{rate: rate_q, moon_phase: phase_q, moon_offset: timer_q[9:2]};
endmodule
