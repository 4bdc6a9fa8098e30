#include "kernel/internal_clocks.hpp"

#include <algorithm>

#include "kernel/scheduler.hpp"
#include "verilator/exposed_variable.hpp"

namespace playtest::detail {

namespace {

constexpr std::uint64_t ps_per_second = 1'000'000'000'000;
constexpr std::uint64_t parts_per_million = 1'000'000;
// The sum of two fractions of a picosecond must fit in 64 bits.
constexpr std::uint64_t max_denominator = std::uint64_t{1} << 62U;

/// Returns whether `pin`, such as "u_pll.CLKOUT0", is `output`.
bool is_pin_of(const ClockOutput& output, const std::string& pin) {
  std::string scope = output.scope.substr(output.scope.find('.', output.scope.find('.') + 1) + 1);
  // The netlist gate's wrapper adds one level, in which each path is an escaped identifier.
  constexpr std::string_view netlist_prefix = "u_netlist.";
  if (scope.starts_with(netlist_prefix)) scope.erase(0, netlist_prefix.size());
  std::erase_if(scope, [](char character) { return character == '\\' || character == ' '; });
  const std::size_t name_start = pin.rfind('.') + 1;
  return name_start != 0 && scope.starts_with(pin.substr(0, name_start)) &&
         fmt::format(" {} ", output.pins).find(fmt::format(" {} ", pin.substr(name_start))) !=
             std::string::npos;
}

}  // namespace

void update_clock_output(const ClockOutput& output) {
  get_scheduler().get_internal_clocks().update_output(output);
}

void InternalClocks::track_remaining_pins() {
  for (const auto& [clock, pin] : std::exchange(unconnected_, {})) {
    const ExposedVariable net = find_exposed_variable(pin, clock->get_location());
    if (net.width != 1 || net.word_count != 1) {
      refuse({"the clock {} is on {}, which is not a one-bit net", clock->get_location()}, clock->path(),
             pin);
    }
    clock->pin_ = reinterpret_cast<std::uint8_t*>(net.storage);
    scheduler_.add_tracked_clock(*clock);
  }
}

InternalClocks::Output& InternalClocks::find_output(const ClockOutput& output) {
  const auto found = std::ranges::find(outputs_, output.level, &Output::level);
  if (found != outputs_.end()) return *found;
  std::vector<Clock*> clocks;
  std::erase_if(unconnected_, [&](const auto& entry) {
    const bool matches = is_pin_of(output, entry.second);
    if (matches) clocks.push_back(entry.first);
    return matches;
  });
  if (output.is_used) {
    if (clocks.empty()) clocks.push_back(unnamed_clocks_.emplace_back(new Clock).get());
    clocks.front()->pin_ = output.level;
    clocks.front()->pulse_mask_ = output.pulse_mask;
  }
  for (Clock* clock : clocks) scheduler_.add_internal_clock(*clock);
  return outputs_.emplace_back(Output{output.level, std::move(clocks)});
}

void InternalClocks::update_output(const ClockOutput& output) {
  Output& state = find_output(output);
  // A PLL's registers are random until its `initial` block has run.
  const bool is_running = output.is_running && (output.is_oscillator || scheduler_state.now != 0);
  if (std::exchange(state.is_running, is_running) == is_running) return;
  for (Clock* clock : state.clocks) {
    clock->next_rise_ = TimerQueue::never;
    if (is_running) start_clock(*clock, output);
  }
  scheduler_.notify_clock_changed();
}

void InternalClocks::start_clock(Clock& clock, const ClockOutput& output) const {
  // The reference's period is `numerator / denominator` picoseconds, and its next edge is `remainder /
  // denominator` after `next_edge`.
  __uint128_t numerator = output.is_oscillator ? ps_per_second : output.reference_period_ps;
  std::uint64_t denominator = 1;
  std::uint64_t remainder = 0;
  std::uint64_t next_edge = scheduler_state.now + output.reference_period_ps;
  // The model measures whole picoseconds. A scheduled clock's exact period keeps the two from drifting.
  for (const Clock* other : scheduler_.get_generated_clocks()) {
    if (output.is_oscillator || other->pin_ == nullptr || other->last_rise_ != scheduler_state.now ||
        other->next_rise_ == TimerQueue::never || output.reference_period_ps - other->period_ > 1 ||
        other->denominator_ > max_denominator / output.multiply) {
      continue;
    }
    denominator = other->denominator_;
    numerator = (__uint128_t{other->period_} * denominator) + other->fraction_;
    remainder = other->remainder_;
    next_edge = other->next_rise_;
    break;
  }
  numerator *= output.divide;
  clock.denominator_ = denominator * output.multiply;
  clock.period_ = static_cast<std::uint64_t>(numerator / clock.denominator_);
  clock.fraction_ = static_cast<std::uint64_t>(numerator % clock.denominator_);
  clock.high_time_ = clock.period_ * output.duty_cycle_ppm / parts_per_million;
  if (clock.high_time_ == 0 || clock.high_time_ >= clock.period_) {
    refuse("the clock of {} has a period of {} ps and a high time of {} ps, but each level needs 1 ps",
           output.scope, clock.period_, clock.high_time_);
  }
  clock.remainder_ = output.is_oscillator ? clock.fraction_ : remainder * output.multiply;
  clock.next_rise_ = next_edge + (output.is_oscillator ? clock.period_ : output.phase_ps);
}

}  // namespace playtest::detail
