// The specified timing, in cycles of the 25 MHz clock.
#pragma once

namespace tetris {

inline constexpr int cycles_per_second = 25'000'000;

// The upper bound on the time that the game takes to complete one event, such as a clear of four rows.
inline constexpr int max_step_cycles = 12;

// The top level's parameters, with their specified defaults.
struct TimingParameters {
  int debounce_cycles = cycles_per_second / 100;
  int gravity_cycles = cycles_per_second / 2;
};

// The parameters of the model TetrisQuick.
inline constexpr TimingParameters short_timing{.debounce_cycles = 16, .gravity_cycles = 600'000};

}  // namespace tetris
