// The game logic. Each running frame is a chain of pulses: move, then spawn, then collision check.
module dino_game
  import dino_pkg::*;
#(
    parameter int StartSpeed = 6144,
    parameter int WarmUpFrames = 180,
    parameter int NightPoints = 700,
    parameter int RestartFrames = 60
) (
    input  logic        clk_i,
    input  logic        rst_ni,
    input  logic        step_i,      // One cycle. Not again before done_o.
    input  controls_t   controls_i,  // Read with step_i.
    output logic        done_o,      // One cycle, within 80 cycles of step_i. The slots are then stable until step_i.
    input  slot_index_t slot_index_i,
    output slot_t       slot_o,      // A cycle after slot_index_i.
    output night_rate_t night_rate_o
);
  localparam speed_t TopSpeed = 13312, FastSpeed = 8192;
  localparam logic [20:0] GroundLength = 21'(2 * FieldWidth << Fraction);

  game_state_e state;
  logic clear, game_start, move, moved_q, idle_step_q, spawned, collision_done, hit, game_over, may_spawn;
  logic immune_blink, nightfall, obstacle_due, cloud_due, push_obstacle, push_cloud;
  logic [10:0] frames_q, gap;
  logic [20:0] ground_q, ground;
  logic [3:0] animation_q, lives;
  logic [2:0] obstacle_index, cloud_index;
  speed_t speed_q, cloud_speed;
  runner_t runner;
  score_t score;
  night_t night;
  object_t new_obstacle, new_cloud;
  ring_entry_t obstacle, cloud, nearest, unused_cloud;
  logic unused_fast;

  assign move = step_i && state == Running;
  assign ground = ground_q + 21'(speed_q);
  assign cloud_speed = speed_t'((28'(speed_q) * 28'd13108) >> 16);  // speed_q / 5, exact for every speed_t.
  assign night_rate_o = night.rate;
  assign unused_fast = nearest.object.fast;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      {frames_q, moved_q, idle_step_q, done_o} <= '0;
    end else begin
      frames_q <= frames_q + 11'(step_i);
      moved_q <= move;
      idle_step_q <= step_i && !move;
      done_o <= idle_step_q || collision_done;
    end
  end

  always_ff @(posedge clk_i) begin
    if (clear) begin
      speed_q <= speed_t'(StartSpeed);
      ground_q <= '0;
      animation_q <= '0;
    end else if (move) begin
      if (speed_q != TopSpeed) speed_q <= speed_q + 1'b1;
      ground_q <= ground >= GroundLength ? ground - GroundLength : ground;
      animation_q <= animation_q + 1'b1;
    end
  end

  dino_game_fsm #(.WarmUpFrames(WarmUpFrames), .RestartFrames(RestartFrames)) u_fsm (
      .clk_i, .rst_ni, .step_i, .jump_i(controls_i.jump), .use_sensor_i(controls_i.use_sensor),
      .collision_done_i(collision_done), .hit_i(hit), .state_o(state), .clear_o(clear), .game_start_o(game_start),
      .game_over_o(game_over), .may_spawn_o(may_spawn), .blinking_o(immune_blink), .lives_o(lives)
  );

  dino_runner u_runner (
      .clk_i, .clear_i(clear), .step_i(move), .jump_i(controls_i.jump), .duck_i(controls_i.duck),
      .fast_i(speed_q >= FastSpeed), .runner_o(runner)
  );

  dino_score #(.NightPoints(NightPoints)) u_score (
      .clk_i, .rst_ni, .clear_i(clear), .step_i(move), .speed_i(speed_q), .record_i(game_over),
      .score_o(score), .nightfall_o(nightfall)
  );

  dino_night u_night (.clk_i, .clear_i(clear), .step_i(move), .nightfall_i(nightfall), .night_o(night));

  dino_ring #(.Depth(7)) u_obstacles (
      .clk_i, .clear_i(clear), .move_i(move), .speed_i(speed_q), .push_i(push_obstacle), .object_i(new_obstacle),
      .gap_i(gap), .due_o(obstacle_due), .index_i(obstacle_index), .entry_o(obstacle), .oldest_o(nearest)
  );

  dino_ring #(.Depth(6)) u_clouds (
      .clk_i, .clear_i(clear), .move_i(move), .speed_i(cloud_speed), .push_i(push_cloud), .object_i(new_cloud),
      .gap_i(gap), .due_o(cloud_due), .index_i(cloud_index), .entry_o(cloud), .oldest_o(unused_cloud)
  );

  dino_spawner u_spawner (
      .clk_i, .rst_ni, .load_i(game_start), .seed_i(controls_i.seed + frames_q), .start_i(moved_q),
      .speed_i(speed_q), .obstacle_due_i(obstacle_due && may_spawn), .cloud_due_i(cloud_due),
      .push_obstacle_o(push_obstacle), .obstacle_o(new_obstacle), .push_cloud_o(push_cloud), .cloud_o(new_cloud),
      .gap_o(gap), .done_o(spawned)
  );

  // The gaps are wider than the dino, so only the oldest obstacle can touch it.
  dino_collision u_collision (
      .clk_i, .rst_ni, .start_i(spawned), .dino_y_i(runner.y), .ducking_i(runner.ducking),
      .present_i(nearest.present), .kind_i(nearest.object.kind), .x_i(nearest.x), .y_i(nearest.object.y),
      .width_i(nearest.object.width), .done_o(collision_done), .hit_o(hit)
  );

  dino_scene u_scene (
      .clk_i, .index_i(slot_index_i), .slot_o, .state_i(state), .ground_i(ground_q[20:Fraction]),
      .animation_phase_i(animation_q[3:2]), .night_i(night), .runner_i(runner), .immune_blink_i(immune_blink),
      .score_i(score), .lives_i(lives), .cloud_index_o(cloud_index), .cloud_i(cloud),
      .obstacle_index_o(obstacle_index), .obstacle_i(obstacle)
  );
endmodule
