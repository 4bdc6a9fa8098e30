// The dino's run, jump and duck. Heights and velocities count fifths of a pixel, so that gravity is exact.
module dino_runner
  import dino_pkg::*;
(
    input  logic    clk_i,
    input  logic    clear_i,
    input  logic    step_i,
    input  logic    jump_i,
    input  logic    duck_i,   // Has priority over jump_i.
    input  logic    fast_i,   // The speed is at least 8.
    output runner_t runner_o
);
  typedef logic signed [10:0] fifths_t;
  localparam fifths_t Floor = fifths_t'(5 * DinoY), MayCap = 5 * 63, MustCap = 5 * 30;
  localparam fifths_t TakeOff = -5 * 10, FastTakeOff = -5 * 11, Capped = -5 * 5, Drop = 5 * 1, Gravity = 3;

  typedef enum logic [1:0] {Upright, Jumping, Dropping, Ducking} state_e;

  state_e state_q;
  fifths_t y_q, velocity_q, y, velocity;
  logic in_air, drops, lands;

  always_comb begin
    in_air = runner_o.airborne || (jump_i && !duck_i);
    drops = state_q == Dropping || duck_i;
    if (!runner_o.airborne) velocity = fast_i ? FastTakeOff : TakeOff;
    else if (state_q == Jumping && duck_i) velocity = Drop;
    else velocity = velocity_q;
    y = y_q + (drops ? fifths_t'(3) * velocity : velocity);
    lands = !in_air || y >= Floor;
    velocity += Gravity;
    if (velocity < Capped && y < (jump_i ? MustCap : MayCap)) velocity = Capped;
  end

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      state_q <= Upright;
      y_q <= Floor;
    end else if (step_i) begin
      if (lands) state_q <= duck_i ? Ducking : Upright;
      else state_q <= drops ? Dropping : Jumping;
      y_q <= lands ? Floor : y;
      velocity_q <= velocity;
    end
  end

  // 205/1024 divides by five exactly, up to 1023. Yosys would sign-extend a cast of this slice.
  assign runner_o.y = y_t'(({8'b0, y_q[8:0]} * 17'd205) >> 10);
  assign runner_o.airborne = state_q == Jumping || state_q == Dropping;
  assign runner_o.ducking = state_q == Ducking;
endmodule
