// Reference model of the conversion from XADC codes to the right paddle's row.
#pragma once

#include <array>
#include <cstdlib>
#include <numeric>

#include "models/pong/game.hpp"

namespace pong {

inline constexpr std::uint32_t knob_address = 0x14;

/// A moving average of eight with a dead band of four.
class KnobFilter {
 public:
  void add_sample(int code) {
    window_[count_++ % window_.size()] = code;
    deviation_ = (std::accumulate(window_.begin(), window_.end(), 0) / 8) - level_;
    if (std::abs(deviation_) > 4) level_ += deviation_;
  }
  [[nodiscard]] int get_level() const { return level_; }
  /// Returns the last average minus the level before it.
  [[nodiscard]] int get_deviation() const { return deviation_; }

 private:
  std::array<int, 8> window_{};
  std::size_t count_ = 0;
  int level_ = 0;
  int deviation_ = 0;
};

/// The range of the knob's rotation that moves the paddle, in degrees.
struct KnobRange {
  int start = 30;
  int span = 240;

  [[nodiscard]] constexpr int get_min_code() const { return ((162 * start) + 13107) >> 4; }
  [[nodiscard]] constexpr int get_max_code() const { return ((162 * (start + span)) + 13107) >> 4; }
  [[nodiscard]] constexpr int get_paddle_y(int code) const {
    return 44 + (142 * (std::clamp(code, get_min_code(), get_max_code()) - get_min_code()) /
                 (get_max_code() - get_min_code()));
  }
  /// Returns the middle of the codes that map to row `y`.
  [[nodiscard]] constexpr int get_code_for_row(int y) const {
    return get_min_code() + (((2 * (y - 44)) + 1) * (get_max_code() - get_min_code()) / 284);
  }
  bool operator==(const KnobRange&) const = default;
};

}  // namespace pong
