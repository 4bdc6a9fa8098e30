// The covergroup for Pong's game logic.
#pragma once

#include <playtest/coverage.hpp>

#include "models/pong/game.hpp"

namespace pong {

enum class Side : std::uint8_t { left, right };
enum class Wall : std::uint8_t { top, bottom };
enum class Slope : std::uint8_t { steep_up, shallow_up, shallow_down, steep_down };

inline Slope get_slope(const BallDirection& direction) {
  if (direction.dy < 0) return direction.steep ? Slope::steep_up : Slope::shallow_up;
  return direction.steep ? Slope::steep_down : Slope::shallow_down;
}

class PlayCoverage : public playtest::Covergroup<StepResult> {
 public:
  PlayCoverage(Component& parent, playtest::AnalysisPort<StepResult>& steps)
      : Covergroup{parent, "play", steps} {
    auto& slope = point("slope", [](const StepResult& s) { return get_slope(s.after); });
    auto& heading =
        point("heading", [](const StepResult& s) { return s.after.dx > 0 ? Side::right : Side::left; });
    auto& speed = point("speed", &StepResult::wait_ticks, {{"slow", 4}, {"medium", 3}, {"fast", 2}});
    cross("flight", {slope, heading, speed});
    point("hits", &StepResult::hits, playtest::each_value(0, 9) + playtest::Bins{{"more", 10, 1'000'000}});

    auto& serve = event("serve", [](const StepResult& s) { return s.sound == SoundCode::serve; });
    cross("serves", {serve, slope, heading});
    auto& wall = point("wall", [](const StepResult& s) {
      return make_optional_if(s.bounced, s.observation.view.ball_y < 128 ? Wall::top : Wall::bottom);
    });
    auto& steep = point("steep", [](const StepResult& s) { return s.before.steep; });
    cross("bounces", {wall, steep, heading});

    auto& hit = point("hit", [](const StepResult& s) { return get_side(s.observation.hit); });
    auto& approach = point("approach", [](const StepResult& s) { return get_slope(s.before); });
    cross("returns", {hit, approach, slope});
    cross("corners", {hit, wall});
    point("paddle_row", &StepResult::paddle_row,
          {{"just_above", -1},
           {"0", 0},
           {"steep_up", 1, 4},
           {"5", 5},
           {"6", 6},
           {"shallow_up", 7, 11},
           {"12", 12},
           {"13", 13},
           {"shallow_down", 14, 18},
           {"19", 19},
           {"20", 20},
           {"steep_down", 21, 24},
           {"25", 25},
           {"just_below", 26}});
    event("hit_on_the_paddles_end",
          [](const StepResult& s) { return s.observation.hit.right && !s.paddle_row; });
    const playtest::Bins stops{{"top", top_row}, {"bottom", max_paddle_y}};
    point("left_paddle", [](const StepResult& s) { return s.observation.view.left_y; }, stops);
    point("right_paddle", [](const StepResult& s) { return s.observation.view.right_y; }, stops);

    auto& miss = point("miss", [](const StepResult& s) { return get_side(s.observation.miss); });
    cross("outs", {miss, steep});
    point(
        "left_score", [](const StepResult& s) { return s.observation.view.left_score; },
        playtest::each_value(0, 11));
    point(
        "right_score", [](const StepResult& s) { return s.observation.view.right_score; },
        playtest::each_value(0, 11));
    auto& restart = event("restart", &StepResult::restarted);
    cross("match_ends", {restart, heading});
    point("sound", &StepResult::sound);
  }

 private:
  template <class T>
  static std::optional<T> make_optional_if(bool condition, T value) {
    return condition ? std::optional{value} : std::nullopt;
  }
  static std::optional<Side> get_side(Sides sides) {
    return make_optional_if(sides.left || sides.right, sides.left ? Side::left : Side::right);
  }
};

}  // namespace pong
