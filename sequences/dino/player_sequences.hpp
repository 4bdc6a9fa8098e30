// Game stimulus: an automatic player that reads a copy of the reference model, and jumps or ducks, either on
// time or with an injected timing error.
#pragma once

#include "models/dino/game.hpp"
#include "playtest/sequence.hpp"

namespace dino {

using namespace playtest;

/// Controls, and the number of frames for which they are held.
struct HeldControls {
  Controls controls;
  int frames = 1;
};

struct PlayerConfig {
  bool use_sensor = false;
  int error_free_points = 0;                         // No errors are injected below this score.
  Probability error_probability = percent(50);       // Per obstacle, from error_free_points on.
  Probability idle_action_probability = percent(2);  // A random jump or duck, per idle frame.
  Probability switch_probability = percent(0.2);     // Toggles use_sensor, per frame.
  std::optional<int> seed = {};                      // The LFSR's seed at game start; random if unset.
};

class AutoPlayer {
 public:
  AutoPlayer(const PlayerConfig& config, Random random) : config_{config}, random_{random} {}

  Controls choose_controls(const Game& game) {
    if (game.get_state() == GameState::running) {
      update_controls(game.get_world());
      controls_.use_sensor ^= random_.chance(config_.switch_probability);
      return controls_;
    }
    controls_ = {.jump = random_.chance(percent(40)),
                 .duck = random_.chance(percent(20)),
                 .use_sensor = config_.use_sensor,
                 .seed = std::uint16_t(
                     (config_.seed ? *config_.seed - game.get_frame_count() : random_.below(2048)) & 0x7FF)};
    if (!controls_.jump && random_.chance(percent(20))) controls_.use_sensor ^= true;
    return controls_;
  }

 private:
  static constexpr int frames_to_apex = 17, dino_centre_x = dino_x + 20;

  void update_controls(const World& world) {
    const std::vector<ScrollingObject>& obstacles = world.obstacles.visible;
    const auto next_obstacle = std::ranges::find_if(
        obstacles, [](const ScrollingObject& o) { return o.get_x() + o.get_width() > dino_x; });
    const int distance = next_obstacle == obstacles.end()
                             ? 2 * field_width
                             : next_obstacle->get_x() + next_obstacle->get_width() / 2 - dino_centre_x;
    if (distance > last_distance_) {
      const bool makes_error =
          world.score.get_points() >= config_.error_free_points && random_.chance(config_.error_probability);
      delay_frames_ = makes_error ? random_.pick({random_.range(5, 16), random_.range(-20, -5), 100}) : 0;
      forces_duck_ = makes_error && random_.chance(percent(25));
    }
    last_distance_ = distance;

    const int speed = world.speed + (next_obstacle == obstacles.end() ? 0 : next_obstacle->speed_offset);
    const int frames_left = distance * subpixels_per_pixel / speed + delay_frames_;
    if (frames_left > 3 * frames_to_apex) return generate_idle_action();
    // Once past an obstacle it drops immediately, to be ready for the next.
    const bool must_clear = next_obstacle != obstacles.end() && next_obstacle->y > 75 && !forces_duck_;
    const bool near = frames_left < frames_to_apex;
    if (!world.dino.is_airborne() || !near) jump_committed_ = !world.dino.is_airborne();
    controls_.jump = must_clear && near && jump_committed_;
    controls_.duck = world.dino.is_airborne() ? !controls_.jump : near && !must_clear;
    // A high bird needs no action, so an injected error jumps into it.
    if (next_obstacle != obstacles.end() && next_obstacle->y < 75 && !forces_duck_) {
      controls_.jump = delay_frames_ != 0 && near;
      controls_.duck &= !controls_.jump && world.dino.is_airborne();
    }
  }

  void generate_idle_action() {
    jump_committed_ = false;
    if (controls_.jump || controls_.duck) {
      if (random_.chance(percent(15))) controls_.jump = controls_.duck = false;
      if (random_.chance(percent(5))) controls_.duck ^= true;
    } else if (random_.chance(config_.idle_action_probability)) {
      (random_.chance(percent(70)) ? controls_.jump : controls_.duck) = true;
    }
  }

  PlayerConfig config_;
  Random random_;
  Controls controls_;
  int last_distance_ = 0;
  int delay_frames_ = 0;         // The timing error for the next obstacle.
  bool forces_duck_ = false;     // Duck at the next obstacle, whatever its kind.
  bool jump_committed_ = false;  // The current jump is for the next obstacle.
};

/// Yields the player's controls from power-up until `is_done(game)` is true.
template <class Predicate>
Sequence<HeldControls> generate_controls_until(GameParameters parameters, AutoPlayer player,
                                               Predicate is_done) {
  Game game{parameters};
  HeldControls held{.controls = {}, .frames = 0};
  while (!is_done(game)) {
    const Controls controls = player.choose_controls(game);
    game.step_frame(controls);
    if (held.frames > 0 && !are_values_equal(controls, held.controls))
      co_yield std::exchange(held, {controls, 0});
    held = {controls, held.frames + 1};
  }
  co_yield held;
}

/// Yields controls until `games` games have crashed with at least `config.error_free_points`, and the next
/// game is 20 frames past its warm-up.
inline Sequence<HeldControls> generate_games(PlayerConfig config, int games) {
  const auto is_done = [=](const Game& game) mutable {
    const World& world = game.get_world();
    if (world.crashed_frames == 1 && world.score.get_points() >= config.error_free_points) --games;
    return games <= 0 && game.get_state() == GameState::running &&
           world.frames > game.get_parameters().warm_up_frames + 20;
  };
  return generate_controls_until({}, {config, Random{"player"}}, is_done);
}

}  // namespace dino
