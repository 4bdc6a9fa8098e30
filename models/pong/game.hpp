// Reference model of Pong's game logic, one step at a time.
#pragma once

#include <algorithm>
#include <optional>

#include "models/common/lfsr.hpp"

namespace pong {

inline constexpr int top_row = 44;
inline constexpr int bottom_row = 211;
inline constexpr int paddle_width = 3;
inline constexpr int paddle_height = 26;
inline constexpr int max_paddle_y = 186;
inline constexpr int left_column = 9;
inline constexpr int right_column = 244;

enum class SoundCode : std::uint8_t { none, serve, paddle, wall, out };

struct Sides {
  bool left = false;
  bool right = false;
};

struct GameView {
  int ball_x = 255;
  int ball_y = 128;
  int left_y = 115;
  int right_y = 115;
  int left_score = 0;
  int right_score = 0;
};

/// The values of the output ports at the end of a step.
struct Observation {
  GameView view;
  Sides hit;
  Sides miss;
};

struct BallDirection {
  int dx = 1;
  int dy = 1;
  bool steep = false;
};

struct StepResult {
  Observation observation;
  SoundCode sound = SoundCode::none;
  int wait_ticks = 0;  // Ticks until the next step.
  int hits = 0;        // Hits in this rally.
  BallDirection before;
  BallDirection after;
  bool bounced = false;
  bool restarted = false;
  std::optional<int> paddle_row;  // The ball's row on the right paddle, when it reaches that column.
};

class Game {
 public:
  explicit Game(std::uint32_t seed = 1, int winning_score = 11) : winning_score_{winning_score} {
    lfsr_.seed(seed);
  }

  /// `right_paddle_y` is the right paddle's new top row.
  StepResult run_step(int right_paddle_y) {
    StepResult step{.before = direction_};
    is_out() ? serve_ball(step) : move_ball(step);
    move_left_paddle();
    view_.right_y = right_paddle_y;
    step.observation.view = view_;
    step.after = direction_;
    step.hits = hits_;
    step.wait_ticks = is_out() ? 60 : (hits_ <= 4 ? 4 : (hits_ <= 8 ? 3 : 2));
    return step;
  }

  [[nodiscard]] const GameView& get_view() const { return view_; }

  /// Returns the row at which the ball will reach the right paddle's column, if it is moving towards it.
  [[nodiscard]] std::optional<int> predict_arrival_row() const {
    if (direction_.dx < 0 || view_.ball_x >= right_column) return std::nullopt;
    Game future = *this;
    for (int x = view_.ball_x; x < right_column; ++x) future.move_ball_vertically();
    return future.view_.ball_y;
  }

 private:
  [[nodiscard]] bool is_out() const { return view_.ball_x == 0 || view_.ball_x == 255; }

  void randomize_direction() {
    direction_.steep = (lfsr_.value() & 1) != 0;
    direction_.dy = (lfsr_.value() & 2) != 0 ? 1 : -1;
    lfsr_.draw();
  }

  void serve_ball(StepResult& step) {
    step.restarted = std::max(view_.left_score, view_.right_score) == winning_score_;
    if (step.restarted) view_.left_score = view_.right_score = 0;
    view_.ball_x = 128;
    view_.ball_y = 64 + static_cast<int>(lfsr_.value() >> 4);
    randomize_direction();
    hits_ = 0;
    step.sound = SoundCode::serve;
  }

  /// Returns whether the ball bounced off a wall.
  bool move_ball_vertically() {
    if (++move_count_ % 3 != 0 && !direction_.steep) return false;
    const bool bounces = view_.ball_y + direction_.dy < top_row || view_.ball_y + direction_.dy > bottom_row;
    if (bounces) direction_.dy = -direction_.dy;
    view_.ball_y += direction_.dy;
    return bounces;
  }

  void move_ball(StepResult& step) {
    step.bounced = move_ball_vertically();
    if (step.bounced) step.sound = SoundCode::wall;

    const bool to_right = direction_.dx > 0;
    const int column = view_.ball_x + direction_.dx - (to_right ? right_column : left_column);
    const int row = view_.ball_y - (to_right ? view_.right_y : view_.left_y);
    if (to_right && column == 0) step.paddle_row = row;
    if (column >= 0 && column < paddle_width && row >= 0 && row < paddle_height) {
      to_right ? set_direction_by_zone(row) : randomize_direction();
      direction_.dx = -direction_.dx;
      ++hits_;
      step.observation.hit = {!to_right, to_right};
      step.sound = SoundCode::paddle;
    }

    view_.ball_x += direction_.dx;
    if (is_out()) {
      ++(to_right ? view_.left_score : view_.right_score);
      step.observation.miss = {!to_right, to_right};
      step.sound = SoundCode::out;
    }
  }

  void set_direction_by_zone(int row) {
    direction_.steep = row <= 5 || row >= 20;
    direction_.dy = row <= 12 ? -1 : 1;
  }

  /// Moves one row per step towards the ball. For one LFSR value in four, the paddle stops once the
  /// approaching ball is within 64 columns of the left edge.
  void move_left_paddle() {
    if ((lfsr_.value() & 0b1100) == 0 && direction_.dx < 0 && view_.ball_x < 64) return;
    const int target_y = std::clamp(view_.ball_y - (paddle_height / 2), top_row, max_paddle_y);
    view_.left_y += std::clamp(target_y - view_.left_y, -1, 1);
  }

  GameView view_;
  BallDirection direction_;
  models::Lfsr lfsr_;
  std::uint64_t move_count_ = 0;
  int hits_ = 0;
  int winning_score_;
};

}  // namespace pong
