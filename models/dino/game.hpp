// Reference model of Dino's game logic, one frame per step.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "models/common/lfsr.hpp"
#include "models/dino/objects.hpp"

namespace dino {

inline constexpr int max_speed = 13'312, min_bird_speed = 8704, max_points = 99'999;
inline constexpr int immune_frames = 128, night_frames = 720, max_night_rate = 63;

// The top level's parameters.
struct GameParameters {
  int start_speed = 6144;
  int warm_up_frames = 180;
  int night_points = 700;
  int restart_frames = 60;
};

struct Controls {
  bool jump = false;
  bool duck = false;
  bool use_sensor = false;
  uint16_t seed = 0;
};

struct Score {
  int64_t distance = 0;
  int blink_frames = 0;

  [[nodiscard]] int get_points() const {
    return int(std::min<int64_t>(distance / subpixels_per_pixel / 40, max_points));
  }
  [[nodiscard]] bool is_blinking() const { return blink_frames / 8 % 2 == 1; }

  // Adds one frame at `speed`. Returns whether the score reached a multiple of `night_points`.
  bool add_distance(int speed, int night_points) {
    const int previous_points = get_points();
    distance += speed;
    const auto crosses_multiple = [&](int interval) {
      return get_points() / interval != previous_points / interval;
    };
    blink_frames = crosses_multiple(100) ? 63 : std::max(blink_frames - 1, 0);
    return crosses_multiple(night_points);
  }
};

struct NightCycle {
  int count = 0;   // Nightfalls so far.
  int frames = 0;  // Frames since the last nightfall.
  int rate = 0;

  [[nodiscard]] bool is_dark() const { return count > 0 && frames < night_frames; }

  void step_frame(bool nightfall) {
    count += int(nightfall);
    frames = nightfall ? 0 : frames + 1;
    rate = std::clamp(rate + (is_dark() ? 1 : -1), 0, max_night_rate);
  }
};

// Objects that scroll in from the right edge, oldest first.
struct ObjectQueue {
  std::vector<ScrollingObject> visible;
  std::vector<ScrollingObject> recent;  // The last two added, newest first, even if off screen.

  void scroll_objects(int speed) {
    for (ScrollingObject& object : visible) object.position -= speed + object.speed_offset;
    if (!is_spawn_due()) recent[0].position -= speed + recent[0].speed_offset;
    std::erase_if(visible,
                  [](const ScrollingObject& object) { return object.get_x() + object.get_width() <= 0; });
  }

  [[nodiscard]] bool is_spawn_due() const {
    return recent.empty() || recent[0].get_x() + recent[0].get_width() + recent[0].gap < field_width;
  }

  void add_object(const ScrollingObject& object) {
    visible.push_back(object);
    recent.insert(recent.begin(), object);
    if (recent.size() > 2) recent.pop_back();
  }
};

// The state that a restart resets.
struct World {
  int speed = 0;
  int frames = 0;  // Frames in the running state.
  int immunity = 0;
  int crashed_frames = 0;
  Dino dino{};
  Score score{};
  NightCycle night{};
  ObjectQueue obstacles{}, clouds{};
};

enum class GameState { waiting, running, crashed, restarting };

class Game {
 public:
  explicit Game(const GameParameters& parameters = {})
      : parameters_(parameters), world_{.speed = parameters.start_speed} {}

  void step_frame(const Controls& controls) {
    if (state_ == GameState::running) {
      step_running_frame(controls);
    } else if (state_ != GameState::crashed || poll_restart(controls)) {
      lives_ = controls.use_sensor ? 9 : 1;
      if (state_ == GameState::crashed) {
        world_ = {.speed = parameters_.start_speed};
        state_ = GameState::restarting;
      } else if (!controls.jump) {
        state_ = GameState::waiting;
      } else if (state_ == GameState::waiting) {
        random_.seed(controls.seed + frame_count_);
        state_ = GameState::running;
      }
    }
    was_jumping_ = controls.jump;
    ++frame_count_;
  }

  [[nodiscard]] const GameParameters& get_parameters() const { return parameters_; }
  [[nodiscard]] GameState get_state() const { return state_; }
  [[nodiscard]] const World& get_world() const { return world_; }
  [[nodiscard]] int get_lives() const { return lives_; }
  [[nodiscard]] int get_high_score() const { return high_score_; }
  [[nodiscard]] int get_frame_count() const { return frame_count_; }  // Since power-up.

 private:
  // Counts one crashed frame, and returns whether `controls` restart the game.
  bool poll_restart(const Controls& controls) {
    return ++world_.crashed_frames >= parameters_.restart_frames && controls.jump && !was_jumping_;
  }

  void step_running_frame(const Controls& controls) {
    World& world = world_;
    world.dino.step_frame(controls.jump, controls.duck, world.speed);
    world.obstacles.scroll_objects(world.speed);
    world.clouds.scroll_objects(world.speed / 5);
    world.night.step_frame(world.score.add_distance(world.speed, parameters_.night_points));
    world.speed = std::min(world.speed + 1, max_speed);

    const bool may_spawn = ++world.frames > parameters_.warm_up_frames && world.immunity == 0;
    if (may_spawn && world.obstacles.is_spawn_due()) world.obstacles.add_object(generate_obstacle());
    if (world.clouds.is_spawn_due())
      world.clouds.add_object(
          {.kind = ObjectKind::cloud, .y = 30 + draw_below(41), .gap = 100 + draw_below(300)});

    const auto collides_with = [&](const ScrollingObject& obstacle) {
      return has_collision(world.dino.get_y(), world.dino.get_pose() == DinoPose::ducking, obstacle);
    };
    if (world.immunity > 0) {
      --world.immunity;
    } else if (std::ranges::any_of(world.obstacles.visible, collides_with)) {
      lose_life();
    }
  }

  void lose_life() {
    if (--lives_ > 0) {
      world_.immunity = immune_frames;
    } else {
      state_ = GameState::crashed;
      high_score_ = std::max(high_score_, world_.score.get_points());
    }
  }

  int draw_below(int limit) { return int(random_.draw() % limit); }

  ScrollingObject generate_obstacle() {
    const int speed = world_.speed;
    const int kind_count = speed >= min_bird_speed ? 3 : 2;
    ScrollingObject obstacle{.kind = ObjectKind(draw_below(kind_count))};
    if (std::ranges::count(world_.obstacles.recent, obstacle.kind, &ScrollingObject::kind) == 2) {
      obstacle.kind = ObjectKind((int(obstacle.kind) + 1) % kind_count);
    }
    const int variant = draw_below(3);
    const bool fast = draw_below(2) == 1;
    if (obstacle.kind == ObjectKind::bird) {
      obstacle.y = 100 - 25 * variant;
      obstacle.speed_offset = (fast ? 8 : -8) * subpixels_per_pixel / 10;
    } else {
      const bool small = obstacle.kind == ObjectKind::small_cactus;
      obstacle.y = small ? 105 : 90;
      if (speed > (small ? 4 : 7) * subpixels_per_pixel) obstacle.count += variant;
    }
    const int min_gap = obstacle.get_width() * (speed / subpixels_per_pixel) +
                        (obstacle.kind == ObjectKind::bird ? 150 : 120);
    obstacle.gap = min_gap + draw_below(min_gap / 2);
    return obstacle;
  }

  GameParameters parameters_;
  World world_;
  GameState state_ = GameState::waiting;
  models::Lfsr random_;
  int lives_ = 1;
  int high_score_ = 0;
  int frame_count_ = 0;
  bool was_jumping_ = false;
};

}  // namespace dino
