#pragma once

#include <array>

#include "models/tetris/game.hpp"

namespace tetris {

// The reference model of the debouncer: a key changes once its contact has been stable at the new level for
// `debounce_cycles`.
class KeypadModel {
 public:
  // Cycles from the end of the debounce time until the press is pending. The synchronizer may add one.
  static constexpr int latency_cycles = 4;

  explicit KeypadModel(int debounce_cycles) : debounce_cycles_(debounce_cycles) {}

  // Samples `contacts`, and returns the presses that become pending in this cycle.
  KeyMask run_cycle(KeyMask contacts) {
    const auto presses = static_cast<KeyMask>(press_pipeline_);
    press_pipeline_ >>= 8;
    if (contacts == debounced_ && !is_counting_) return presses;
    is_counting_ = contacts != debounced_;
    for (int key = 0; key < key_count; ++key) {
      const KeyMask bit = 1 << key;
      stable_cycles_[key] = ((contacts ^ debounced_) & bit) != 0 ? stable_cycles_[key] + 1 : 0;
      if (stable_cycles_[key] < debounce_cycles_) continue;
      stable_cycles_[key] = 0;
      debounced_ ^= bit;
      press_pipeline_ |= (debounced_ & bit) << 8 * (latency_cycles - 1);
    }
    return presses;
  }

 private:
  int debounce_cycles_;
  std::array<int, key_count> stable_cycles_{};
  KeyMask debounced_ = 0;
  bool is_counting_ = false;
  uint32_t press_pipeline_ = 0;  // One KeyMask per cycle of latency.
};

}  // namespace tetris
