// Sine and cosine by shift-and-add rotation, bit for bit. Numbers are Q16.16, and angles are radians.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>

namespace transform {

using Angle = std::int32_t;

/// Pi, rounded toward zero. Angles run from -max_angle to max_angle.
inline constexpr Angle max_angle = 205'887;

struct SinCos {
  std::int32_t sin;
  std::int32_t cos;
};

/// The default configuration, whose error is at most 0.63 LSB.
inline constexpr int default_iterations = 20;
inline constexpr int default_guard_bits = 8;

template <int Iterations = default_iterations, int GuardBits = default_guard_bits>
class CordicModel {
 public:
  SinCos operator()(Angle angle) const {
    std::int32_t x = gain_;
    std::int32_t y = 0;
    std::int32_t residual = angle * (1 << GuardBits);
    // sin and cos change sign over half a turn.
    if (std::abs(residual) > quarter_turn_) {
      residual -= residual > 0 ? half_turn_ : -half_turn_;
      x = -x;
    }
#pragma GCC unroll 32
    for (int i = 0; i < Iterations; ++i) {
      const std::int32_t direction = (residual >> 31) | 1;
      const std::int32_t previous_x = x;
      x -= direction * (y >> i);
      y += direction * (previous_x >> i);
      residual -= direction * steps_[i];
    }
    constexpr std::int32_t half = (1 << GuardBits) / 2;
    return {.sin = (y + half) >> GuardBits, .cos = (x + half) >> GuardBits};
  }

 private:
  static std::int32_t to_fixed(double value) {
    return static_cast<std::int32_t>(std::lround(std::ldexp(value, 16 + GuardBits)));
  }

  std::int32_t half_turn_ = to_fixed(std::acos(-1.0));
  std::int32_t quarter_turn_ = to_fixed(std::acos(0.0));
  std::int32_t gain_ = [] {
    double gain = 1;
    for (int i = 0; i < 32; ++i) gain *= std::cos(std::atan(std::ldexp(1, -i)));
    return to_fixed(gain);
  }();
  std::array<std::int32_t, Iterations> steps_ = [] {
    std::array<std::int32_t, Iterations> steps{};
    for (int i = 0; i < Iterations; ++i) steps[i] = to_fixed(std::atan(std::ldexp(1, -i)));
    return steps;
  }();
};

}  // namespace transform
