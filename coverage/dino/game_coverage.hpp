// The covergroup for Dino's game logic. It samples the reference model, which the scoreboard compares with
// the DUT.
#pragma once

#include "playtest/coverage.hpp"
#include "sequences/dino/player_sequences.hpp"

namespace dino {

/// The state of the previous frame that the coverpoints use.
struct PreviousFrame {
  GameState state;
  DinoPose pose;
  int lives, high_score, crashed_frames, night_rate, speed;
  bool dark;

  static PreviousFrame capture_state(const Game& game) {
    const World& world = game.get_world();
    return {game.get_state(),     world.dino.get_pose(), game.get_lives(), game.get_high_score(),
            world.crashed_frames, world.night.rate,      world.speed,      world.night.is_dark()};
  }
};

struct StepSample {
  const PreviousFrame& before;
  const Controls& controls;
  const Game& game;
  const World& world = game.get_world();

  [[nodiscard]] bool was_running() const { return before.state == GameState::running; }
  [[nodiscard]] bool has_entered(GameState state) const {
    return before.state != state && game.get_state() == state;
  }
  [[nodiscard]] const ScrollingObject* get_spawned_obstacle() const {
    const auto& visible = world.obstacles.visible;
    return was_running() && !visible.empty() && visible.back().get_x() == field_width ? &visible.back()
                                                                                      : nullptr;
  }
  [[nodiscard]] const ScrollingObject* get_hit_obstacle() const {
    return was_running() && game.get_lives() < before.lives ? &world.obstacles.visible.front() : nullptr;
  }
};

/// Returns the index of `obstacle`'s bin in make_shape_bins(), or -1 if it is null.
inline int get_shape_index(const ScrollingObject* obstacle) {
  if (obstacle == nullptr) return -1;
  return 3 * int(obstacle->kind) +
         (obstacle->kind == ObjectKind::bird ? (100 - obstacle->y) / 25 : obstacle->count - 1);
}

inline Bins make_shape_bins() {
  Bins bins;
  for (const char* name : {"small", "two_small", "three_small", "large", "two_large", "three_large",
                           "low_bird", "middle_bird", "high_bird"}) {
    bins.emplace_back(name, bins.size());
  }
  return bins;
}

struct GameCoverage : Covergroup<StepSample> {
  explicit GameCoverage(Component& parent) : Covergroup{parent, "game"} {
    cover_states();
    cover_dino();
    cover_obstacles();
    cover_score_and_sky();
  }

 private:
  using S = const StepSample&;

  void cover_states() {
    using enum GameState;
    point("state", [](S s) { return s.game.get_state(); },
          {transition("start", {waiting, running}), transition("crash", {running, crashed}),
           transition("restart", {crashed, restarting}),
           transition("jump_still_held", {restarting, restarting}),
           transition("ready", {restarting, waiting})});
    point("lives", [](S s) { return s.game.get_lives(); }, each_value(0, 9));
    point("starts_with", [](S s) { return s.has_entered(running) ? s.game.get_lives() : 0; },
          {{"buttons", 1}, {"sensor", 9}});
    event("zero_seed", [](S s) {
      return s.has_entered(running) && (s.controls.seed + s.game.get_frame_count() - 1) % 2048 == 0;
    });
    point("jump_ignored_after", [](S s) { return s.controls.jump ? s.world.crashed_frames : 0; },
          {{"too_soon", 1, 58}, {"one_frame_too_soon", 59}, {"held_over", 60, INT32_MAX}});
    point("restart_after", [](S s) { return s.has_entered(restarting) ? s.before.crashed_frames + 1 : 0; },
          {{"earliest", 60}, {"later", 61, INT32_MAX}});
    event("restart_at_night", [](S s) { return s.has_entered(restarting) && s.before.dark; });
    point(
        "speed", [](S s) { return s.world.speed; }, split(6144, max_speed - 1, 7) + Bins{{"top", max_speed}});
  }

  void cover_dino() {
    using enum DinoPose;
    point(
        "pose", [](S s) { return s.world.dino.get_pose(); },
        {transition("jump", {running, jumping}), transition("land", {jumping, running}),
         transition("duck", {running, ducking}), transition("rise", {ducking, running}),
         transition("jump_from_duck", {ducking, jumping}), transition("drop", {jumping, dropping}),
         transition("drop_and_run", {dropping, running}), transition("drop_and_duck", {dropping, ducking}),
         transition("land_and_duck", {jumping, ducking}), illegal(transition("climb", {dropping, jumping}))});
    point("takes_off_at",
          [](S s) {
            return s.before.pose != jumping && s.world.dino.get_pose() == jumping ? s.before.speed : 0;
          },
          {{"below_8", 1, 8 * subpixels_per_pixel - 1}, {"from_8", 8 * subpixels_per_pixel, max_speed}});
    point("jump_released_at",
          [](S s) {
            return s.world.dino.get_pose() == jumping && !s.controls.jump ? s.world.dino.get_y() : -1;
          },
          {{"above_30", 0, 29}, {"above_63", 30, 62}, {"low", 63, dino_ground_y}});
    event("both_buttons", [](S s) { return s.was_running() && s.controls.jump && s.controls.duck; });
  }

  void cover_obstacles() {
    point("spawned", [](S s) { return get_shape_index(s.get_spawned_obstacle()); }, make_shape_bins());
    point("hit", [](S s) { return get_shape_index(s.get_hit_obstacle()); }, make_shape_bins());
    point("hit_while",
          [](S s) { return s.get_hit_obstacle() ? std::optional{s.world.dino.get_pose()} : std::nullopt; });
    point("bird_drift",
          [](S s) { return s.get_spawned_obstacle() ? s.get_spawned_obstacle()->speed_offset : 0; },
          {{"slower", -819}, {"faster", 819}});
    point("gap", [](S s) { return s.get_spawned_obstacle() ? s.get_spawned_obstacle()->gap : 0; },
          {{"short", 1, 319},
           {"long", 320, 639},
           {"wider_than_the_field", 640, 1023},
           {"eleven_bits", 1024, 2047}});
    Bins repeat_bins;
    for (const ObjectKind kind : {ObjectKind::small_cactus, ObjectKind::large_cactus, ObjectKind::bird}) {
      repeat_bins.push_back(transition("two_" + describe(kind), {kind, kind}));
    }
    point(
        "in_a_row",
        [](S s) {
          return s.get_spawned_obstacle() ? std::optional{s.get_spawned_obstacle()->kind} : std::nullopt;
        },
        repeat_bins);
    point(
        "visible_obstacles", [](S s) { return s.world.obstacles.visible.size(); },
        each_value(0, 3) + Bins{illegal({"more_than_the_painter_is_tested_for", 5, 7})});
    event("ring_empty_while_immune",
          [](S s) { return s.world.immunity > 0 && s.world.obstacles.visible.empty(); });
  }

  void cover_score_and_sky() {
    point("points", [](S s) { return s.world.score.get_points(); },
          {{"units", 0, 9},
           {"tens", 10, 99},
           {"hundreds", 100, 999},
           {"thousands", 1000, 9999},
           {"ten_thousands", 10'000, max_points}});
    point("second_game",
          [](S s) {
            return s.has_entered(GameState::crashed) && s.before.high_score > 0
                       ? int(s.game.get_high_score() > s.before.high_score)
                       : -1;
          },
          {{"worse", 0}, {"better", 1}});
    event("crash_in_a_blink",
          [](S s) { return s.has_entered(GameState::crashed) && s.world.score.is_blinking(); });
    point("night_rate", [](S s) { return s.world.night.rate; },
          {transition("dusk", {0, 1}), transition("stars_appear", {32, 33}),
           transition("full_night", {62, 63, 63}), transition("stars_vanish", {33, 32}),
           transition("day", {2, 1, 0})});
    point(
        "moon_phase", [](S s) { return s.world.night.rate > 32 ? s.world.night.count - 1 : -1; },
        each_value(0, 6) + Bins{{"first_again", 7}});
    point("clouds", [](S s) { return s.world.clouds.visible.size(); }, each_value(0, 4));
  }
};

}  // namespace dino
