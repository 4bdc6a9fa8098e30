// Consecutive games of Dino, with a player that misses one obstacle in ten. Every slot of every frame is
// compared.
#include "benchmarks/harness.hpp"

#include <Vdut.h>

#include <algorithm>
#include <array>

#include "models/dino/renderer.hpp"

using namespace dino;

namespace {

SpriteSlot unpack_slot(std::uint64_t bits) {
  const auto get_field = [&](int lsb, int width) { return int(bits >> lsb & ((1U << width) - 1)); };
  return {get_field(43, 10),
          get_field(36, 7),
          get_field(26, 10),
          get_field(20, 6),
          get_field(9, 11) << 21 >> 21,
          get_field(0, 9) << 23 >> 23};
}

// Reads the DUT's slots, so that the bare loop needs no reference model.
class AutoPlayer {
 public:
  Controls choose_controls(const Scene& slots, harness::Run& run) {
    const bool running = slots[clouds_layer].width != 0 && slots[game_over_layer].width == 0;
    speed_ = running ? std::min(speed_ + 1, max_speed) : GameParameters{}.start_speed;
    if (!running) return {run.draw_chance(40), false, true, uint16_t(run.range(0, 2047))};
    const SpriteSlot& next_obstacle =
        slots[obstacles_layer + int(slots[obstacles_layer].x + slots[obstacles_layer].width <= dino_x)];
    const int distance =
        next_obstacle.width == 0 ? 2 * field_width : next_obstacle.x + (next_obstacle.width / 2) - 40;
    if (distance > last_distance_) makes_error_ = run.draw_chance(10);
    last_distance_ = distance;
    const bool near = !makes_error_ && distance * subpixels_per_pixel / speed_ < 17;
    const bool airborne = slots[dino_layer].y < dino_ground_y;
    if (!airborne || !near) jump_committed_ = !airborne;
    const bool jump = near && next_obstacle.y > 75 && jump_committed_;
    return {jump, !jump && (near || airborne), true, 0};
  }

 private:
  int speed_ = 0, last_distance_ = 0;
  bool makes_error_ = false, jump_committed_ = false;
};

template <class Bins>
void sample_coverage(Bins& bins, const Game& game, GameState state, DinoPose pose, int lives) {
  const World& world = game.get_world();
  const auto get_shape_index = [](const ScrollingObject& o) {
    return (3 * int(o.kind)) + (o.kind == ObjectKind::bird ? (100 - o.y) / 25 : o.count - 1);
  };
  const auto& obstacles = world.obstacles.visible;
  ++bins[(4 * int(state)) + int(game.get_state())];
  ++bins[16 + (4 * int(pose)) + int(world.dino.get_pose())];
  ++bins[32 + game.get_lives()];
  ++bins[42 + (world.speed / subpixels_per_pixel)];
  ++bins[56 + world.night.rate];
  ++bins[120 + obstacles.size()];
  ++bins[128 + world.clouds.visible.size()];
  if (!obstacles.empty() && obstacles.back().get_x() == field_width)
    ++bins[136 + get_shape_index(obstacles.back())];
  if (state == GameState::running && game.get_lives() < lives)
    ++bins[145 + get_shape_index(obstacles.front())];
}

}  // namespace

int main(int argc, char** argv) {
  harness::Run run{argc, argv};
  Vdut dut{&run.context};
  const auto run_cycle = [&] {
    dut.clk_i = 0;
    dut.eval();
    dut.clk_i = 1;
    dut.eval();
    ++run.cycles;
  };
  dut.rst_ni = dut.step_i = 0;
  for (int i = 0; i < 4; ++i) run_cycle();
  dut.rst_ni = 1;
  run_cycle();

  Game game;
  AutoPlayer player;
  Scene slots{};
  std::array<std::uint64_t, 154> bins{};
  for (std::int64_t frame = 0; frame < run.size; ++frame) {
    const Controls controls = player.choose_controls(slots, run);
    dut.controls_i = controls.jump << 13 | controls.duck << 12 | controls.use_sensor << 11 | controls.seed;
    dut.step_i = 1;
    run_cycle();
    dut.step_i = 0;
    for (int wait_cycles = 0; !dut.done_o; run_cycle()) {
      if (++wait_cycles > 80) run.report_failure("a step took more than 80 cycles");
    }
    for (int index = 0; index < slot_count; ++index) {
      dut.slot_index_i = index;
      run_cycle();
      slots[index] = unpack_slot(dut.slot_o);
    }
    if constexpr (harness::checking) {
      const GameState state = game.get_state();
      const DinoPose pose = game.get_world().dino.get_pose();
      const int lives = game.get_lives();
      game.step_frame(controls);
      if (slots != make_scene(game) || dut.night_rate_o != game.get_world().night.rate)
        run.report_failure("a frame differs");
      sample_coverage(bins, game, state, pose, lives);
    }
  }
  dut.final();
  return run.report_results(bins);
}
