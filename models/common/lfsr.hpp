#pragma once

#include <bit>
#include <cstdint>

namespace models {

// A Fibonacci LFSR of up to 32 bits, which advances by `shifts` bits per draw(). `taps` has bit n - 1 set for
// each term x^n.
class Lfsr {
 public:
  constexpr Lfsr() = default;  // x^11 + x^9 + 1, with 11 shifts a draw.
  constexpr Lfsr(int width, uint32_t taps, int shifts)
      : mask_(~uint32_t{0} >> (32 - width)), taps_(taps), shifts_(shifts) {}

  // Loads the low `width` bits of `value`. Zero, the lock-up state, loads as 1.
  constexpr void seed(uint32_t value) { state_ = (value & mask_) != 0 ? value & mask_ : 1; }

  constexpr uint32_t draw() {
    for (int i = 0; i < shifts_; ++i) state_ = (state_ << 1 | (std::popcount(state_ & taps_) & 1)) & mask_;
    return state_;
  }

  [[nodiscard]] constexpr uint32_t value() const { return state_; }
  bool operator==(const Lfsr&) const = default;

 private:
  uint32_t mask_ = 0x7FF;
  uint32_t taps_ = 0x500;
  int shifts_ = 11;
  uint32_t state_ = 1;
};

}  // namespace models
