// Model of a player who turns the knob to the ball's predicted arrival row.
#pragma once

#include "models/pong/knob.hpp"

namespace pong {

/// The plan for the next ball: hit it with `row` of the paddle, as far as the walls allow, or miss it.
struct Shot {
  int row = paddle_height / 2;
  bool misses = false;
};

/// Returns the paddle's top row that plays `shot` on a ball arriving at `arrival_row`.
inline int get_paddle_target(Shot shot, int arrival_row) {
  if (shot.misses) return arrival_row < 128 ? max_paddle_y : top_row;
  return std::clamp(arrival_row - shot.row, top_row, max_paddle_y);
}

class KnobController {
 public:
  explicit KnobController(KnobRange range) : range_{range} {}

  void set_target(Shot shot, const Game& game) {
    if (const auto arrival_row = game.predict_arrival_row())
      target_code_ = range_.get_code_for_row(get_paddle_target(shot, *arrival_row));
  }
  /// Moves towards the target, and returns the code for the next conversion.
  int step_code() { return code_ += std::clamp(target_code_ - code_, -max_code_step, max_code_step); }

 private:
  static constexpr int max_code_step = 32;
  KnobRange range_;
  int code_ = range_.get_code_for_row(115);
  int target_code_ = code_;
};

}  // namespace pong
