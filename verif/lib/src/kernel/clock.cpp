#include "playtest/clock.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "kernel/scheduler.hpp"

namespace playtest {

using detail::get_scheduler;

namespace {

constexpr std::uint64_t ps_per_second = 1'000'000'000'000;

std::string format_precision(int power) {
  const int thousands = (2 - power) / 3;
  const std::array units{"s", "ms", "us", "ns", "ps", "fs", "as"};
  return fmt::format("1{}{}", std::string(power + (3 * thousands), '0'), units.at(thousands));
}

/// Reports an error unless the scheduler and the DUT can represent both edges of a cycle as distinct times.
void check_precision(const Clock& clock, Frequency frequency, int design_precision) {
  int required_precision = 0;
  for (__uint128_t steps = frequency.denominator;
       steps < 2 * __uint128_t{frequency.numerator} && required_precision > -18;) {
    steps *= 10;
    --required_precision;
  }
  if (required_precision < -12) {
    refuse({"the clock {} needs a time precision of {}, but the finest is 1ps", clock.get_location()},
           clock.path(), format_precision(required_precision));
  }
  if (required_precision < design_precision) {
    refuse({"the clock {} needs a time precision of {}, but the design's `timescale gives {}",
            clock.get_location()},
           clock.path(), format_precision(required_precision), format_precision(design_precision));
  }
}

}  // namespace

Clock::Clock(Component& parent, std::string name, Frequency frequency, Time phase, SourceLocation location)
    : Component{parent, std::move(name), location} {
  if (frequency.numerator == 0 || frequency.denominator == 0) {
    refuse({"the clock {} has no frequency: pass one to the constructor, or declare it under [clocks]",
            location},
           path());
  }
  check_precision(*this, frequency, get_scheduler().get_simulation().get_time_precision());
  const __uint128_t scaled_period = __uint128_t{ps_per_second} * frequency.denominator;
  denominator_ = frequency.numerator;
  period_ = static_cast<std::uint64_t>(scaled_period / denominator_);
  remainder_ = fraction_ = static_cast<std::uint64_t>(scaled_period % denominator_);
  high_time_ = period_ / 2;
  next_rise_ = period_ + phase.ps;
  get_scheduler().add_generated_clock(*this);
}

Clock::Clock(Component& parent, Input<bool>& port, Frequency frequency, Time phase, SourceLocation location)
    : Clock{parent, port.get_port_name(), frequency.numerator != 0 ? frequency : port.declared_frequency_,
            phase, location} {
  if (port.is_clock_) refuse({"two clocks drive {}", location}, port.get_port_name());
  pulse_mask_ = get_scheduler().get_simulation().find_port(port.get_port_name()).pulse_mask;
  // The pin's level between edges depends on tracing, so the testbench always reads 0.
  static std::uint8_t low = 0;
  get_scheduler().get_simulation().mark_as_clock(std::exchange(port.storage_, &low));
  pin_ = static_cast<std::uint8_t*>(port.write_storage_);
  if (port.is_released_) port.enable_all_bits();
  port.is_clock_ = true;
  port.last_activation_id_ = detail::TimerQueue::never;
  // No one-bit write equals 2, so every write is detected as a conflict.
  port.staged_ = 2;
  get_scheduler().get_simulation().mark_as_clock(pin_);
}

Clock::Clock(Component& parent, const Output<bool>& port, Edge edge, SourceLocation location)
    : Component{parent, port.get_port_name() + (edge == Edge::falling ? "_falling" : ""), location},
      pin_{static_cast<std::uint8_t*>(port.storage_)},
      active_level_{edge == Edge::rising} {
  get_scheduler().add_tracked_clock(*this);
}

Clock::Clock(Component& parent, const InternalClock& clock, SourceLocation location)
    : Component{parent, clock.name, location} {
  get_scheduler().get_internal_clocks().add_clock(*this, clock.pin);
}

void Clock::add_callback(Callback callback) {
  // The scheduler may be iterating over callbacks_ during a callback, but never during a task.
  if (get_scheduler().has_started() && detail::scheduler_state.running_process == nullptr) {
    refuse("call each_edge from a constructor or a task, not from a callback");
  }
  callbacks_.push_back(std::move(callback));
  last_registration_cycle_ = cycle_;
}

void Clock::set_reset_asserted(bool asserted) {
  if (!is_in_reset() && cycle_ > release_cycle_) last_cycle_outside_reset_ = cycle_;
  asserted_reset_count_ += asserted ? 1 : -1;
  release_cycle_ = cycle_;
}

bool Clock::has_skipped_observer() const {
  const std::size_t exempt_count = get_scheduler().has_released_reset() ? 0 : agent_callback_count_;
  if (callbacks_.size() > exempt_count && last_cycle_outside_reset_ <= last_registration_cycle_) return true;
  return last_cycle_outside_reset_ == 0 &&
         std::ranges::any_of(edge_conditions_, &detail::Waiter::is_valid, &EdgeCondition::waiter);
}

Time Clock::get_time_to_falling_edge() const {
  if (next_rise_ == detail::TimerQueue::never)
    refuse("falling_edge() is not available on the DUT-generated clock {}: use a Clock with Edge::falling",
           path());
  const std::uint64_t fall = last_rise_ + high_time_;
  return Time{cycle_ != 0 && fall > now().ps ? fall : next_rise_ + high_time_} - now();
}

Reset::Reset(Component& parent, Clock& clock, Input<bool>& port, Active active, SourceLocation location)
    : Reset{parent, std::vector{&clock}, port, active, location} {}

Reset::Reset(Component& parent, std::vector<Clock*> clocks, Input<bool>& port, Active active,
             SourceLocation location)
    : Component{parent, port.get_port_name(), location},
      clocks_{std::move(clocks)},
      port_{port},
      active_{active} {
  if (clocks_.empty()) refuse({"the reset {} has no clock", location}, path());
  drive_port(true);
  get_scheduler().add_reset();
}

Task Reset::pulse(std::uint64_t cycles, SourceLocation location) {
  hold();
  co_await clocks_.front()->cycles(cycles, location);
  release();
  co_await clocks_.front()->edge(location);
}

void Reset::hold() {
  if (asserted_) return;
  drive_port(true);
  // Writes from reset_phase override the driver's writes at this edge.
  const std::uint64_t batch_start_id =
      std::exchange(detail::scheduler_state.batch_start_id, detail::scheduler_state.activation_id);
  for (Component* component : parent()->get_subtree()) {
    if (component->is_reset_by(*this)) component->reset_phase();
  }
  detail::scheduler_state.batch_start_id = batch_start_id;
}

void Reset::release() {
  if (!asserted_) return;
  drive_port(false);
  get_scheduler().notify_reset_released();
}

void Reset::check_phase() {
  // A run with no check gets the verdict `unchecked`, whose message lists the clocks in reset.
  if (!asserted_ || allows_unreleased_ || detail::scheduler_state.check_count == 0) return;
  for (const Clock* clock : clocks_) {
    if (!clock->has_skipped_observer()) continue;
    playtest::fail({"the reset {} was never released, so a callback or monitor on {} never ran\n"
                    "  release it, or call allow_unreleased() on it if the test leaves that domain in reset",
                    get_location()},
                   path(), clock->path());
  }
}

void Reset::drive_port(bool asserted) {
  asserted_ = asserted;
  for (Clock* clock : clocks_) clock->set_reset_asserted(asserted);
  port_ = asserted == (active_ == Active::high);
}

}  // namespace playtest
