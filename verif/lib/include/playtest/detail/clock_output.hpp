// The call with which the model of a PLL or an oscillator asks the scheduler to drive one of its outputs.
#pragma once

#include <cstdint>
#include <string>

namespace playtest::detail {

struct ClockOutput {
  std::uint8_t* level;
  /// The output's bit for `Model::pulse`, if the DUT uses only its rising edge; otherwise 0.
  std::uint32_t pulse_mask;
  bool is_used;       // By the DUT.
  std::string scope;  // Inside the primitive's instance, such as "TOP.top.u_pll.u_CLKOUT0".
  std::string pins;   // Separated by spaces.
  bool is_running;
  std::uint64_t reference_period_ps;
  /// The frequency is `multiply / divide` times the reference's, or that many hertz for an oscillator.
  std::uint64_t multiply;
  std::uint64_t divide;
  std::uint64_t phase_ps;
  std::uint64_t duty_cycle_ppm;
  bool is_oscillator;
};

/// The model calls it in its first evaluation, and whenever `is_running` changes.
[[gnu::visibility("default")]] void update_clock_output(const ClockOutput& output);

}  // namespace playtest::detail
