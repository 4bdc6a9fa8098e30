// The CORDIC workload of the C++ baselines: random angles, with 20% idle cycles and 40% stalls.
#pragma once

#include <algorithm>
#include <array>
#include <deque>

#include "benchmarks/harness.hpp"
#include "models/transform/cordic.hpp"

namespace cordic_workload {

using transform::max_angle;

inline constexpr int idle_percent = 20;
inline constexpr int stall_percent = 40;

/// Returns a random angle as the 19 bits of angle_i.
inline std::uint32_t draw_angle(harness::Run& run) { return run.range(-max_angle, max_angle) & 0x7ffff; }

class CordicChecker {
 public:
  explicit CordicChecker(harness::Run& run) : run_{run} {}

  void predict_result(std::uint32_t bits) {
    const int angle = sign_extend<19>(bits);
    expected_.push_back(model_(angle));
    ++bins[(2 * get_angle_bin(angle)) + (run_.cycles != last_taken_ + 1 ? 1 : 0)];
    last_taken_ = run_.cycles;
  }

  /// Call this in every cycle.
  void check_output(bool valid, bool ready, std::uint64_t result) {
    if (was_stalled_ && (!valid || result != stalled_result_))
      run_.report_failure("the result changed during a stall");
    was_stalled_ = valid && !ready;
    stalled_result_ = result;
    if (!valid || !ready) return;
    if (expected_.empty()) run_.report_failure("unexpected result");
    const auto [sin, cos] = expected_.front();
    if (sin != sign_extend<18>(result >> 18) || cos != sign_extend<18>(result))
      run_.report_failure("result mismatch");
    expected_.pop_front();
  }

  std::array<std::uint64_t, 22> bins{};

 private:
  template <int Width>
  static int sign_extend(std::uint64_t bits) {
    return static_cast<int>(bits << (32 - Width)) >> (32 - Width);
  }

  static int get_angle_bin(int angle) {
    constexpr int quarter = max_angle / 2;
    constexpr std::array starts{-max_angle + 1, -quarter - 1, -quarter,    -quarter + 1, 0, 1,
                                quarter,        quarter + 1,  quarter + 2, max_angle};
    return static_cast<int>(std::ranges::count_if(starts, [&](int start) { return angle >= start; }));
  }

  harness::Run& run_;
  transform::CordicModel<> model_;
  std::deque<transform::SinCos> expected_;
  bool was_stalled_ = false;
  std::uint64_t stalled_result_ = 0;
  std::uint64_t last_taken_ = 0;
};

}  // namespace cordic_workload
