// Schedules the outputs of PLLs and oscillators, and connects the testbench's clocks to internal pins.
#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "playtest/clock.hpp"
#include "playtest/detail/clock_output.hpp"

namespace playtest::detail {

class Scheduler;

class InternalClocks {
 public:
  explicit InternalClocks(Scheduler& scheduler) : scheduler_{scheduler} {}

  /// Connects `clock` to `pin` during the model's first evaluation, or in `track_remaining_pins`.
  void add_clock(Clock& clock, std::string pin) { unconnected_.emplace_back(&clock, std::move(pin)); }
  /// Makes each clock that is on no PLL or oscillator track its net. An unknown net is an `error`.
  void track_remaining_pins();
  /// Starts or stops the clocks of `output`.
  void update_output(const ClockOutput& output);

 private:
  struct Output {
    const std::uint8_t* level;
    // The first drives `level`, if the DUT uses it. All have the same edges.
    std::vector<Clock*> clocks;
    bool is_running = false;
  };

  Output& find_output(const ClockOutput& output);
  void start_clock(Clock& clock, const ClockOutput& output) const;

  Scheduler& scheduler_;
  std::vector<std::pair<Clock*, std::string>> unconnected_;
  std::vector<Output> outputs_;
  // For the outputs that the testbench has no clock on.
  std::vector<std::unique_ptr<Clock>> unnamed_clocks_;
};

}  // namespace playtest::detail
