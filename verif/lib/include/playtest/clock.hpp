/// @file
/// Clocks and resets. docs/reference/timing-model.md specifies when tasks sample and drive ports.
#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "playtest/component.hpp"
#include "playtest/port.hpp"

namespace playtest {

/// The edge of a DUT-generated clock that a `Clock` tracks.
enum class Edge : std::uint8_t { rising, falling };
/// The level at which a signal is asserted.
enum class Active : std::uint8_t { low, high };

namespace detail {
class InternalClocks;
}

/// A clock inside the DUT. The DUT's class has one for each entry of `[internal_clocks]` in design.toml.
struct InternalClock {
  /// The name that a `Clock` on it has.
  std::string name;
  /// An output of a PLL or an oscillator, such as "u_pll.CLKOUT0", or a one-bit net.
  std::string pin;
};

/// Generates or tracks a clock. Rising edge n of a generated clock occurs at n periods plus the phase,
/// rounded down to a picosecond. `co_await` the results of `edge`, `cycles`, `falling_edge` and `until`.
class Clock : public Component {
 public:
  /// Drives `port` at `frequency`, which defaults to the design configuration's `[clocks]` entry. Tasks
  /// cannot write the port, and read it as 0.
  Clock(Component& parent, Input<bool>& port, Frequency frequency = {}, Time phase = {},
        SourceLocation location = SourceLocation::current());
  /// Creates a virtual clock, which schedules tasks and drives no port.
  Clock(Component& parent, std::string name, Frequency frequency, Time phase = {},
        SourceLocation location = SourceLocation::current());
  /// Tracks `edge` of a DUT-generated clock. Its tasks also sample the values from before the edge.
  Clock(Component& parent, const Output<bool>& port, Edge edge = Edge::rising,
        SourceLocation location = SourceLocation::current());
  /// Follows the rising edge of a clock inside the DUT. It has no edges while that clock is stopped.
  Clock(Component& parent, const InternalClock& clock, SourceLocation location = SourceLocation::current());

  /// Returns the number of active edges so far.
  [[nodiscard]] std::uint64_t cycle() const { return cycle_; }
  /// Returns the period, rounded down to a picosecond, or zero for a DUT-generated clock other than
  /// the output of a PLL or an oscillator that has started.
  [[nodiscard]] Time period() const { return {period_}; }
  /// Returns whether a `Reset` on this clock is asserted. During reset, `until` and `each_edge` skip edges,
  /// because the DUT's outputs may still be random.
  [[nodiscard]] bool is_in_reset() const { return asserted_reset_count_ != 0; }
  /// Returns whether this clock drives an input of the DUT.
  [[nodiscard]] bool is_driving_port() const { return pin_ != nullptr && period_ != 0; }

  /// Waits for the next active edge.
  auto edge(SourceLocation location = SourceLocation::current()) {
    return WaitAwaitable{false, "an edge of", &path(), location,
                         [this](detail::Waiter waiter) { edge_waiters_.push_back(attach_waiter(waiter)); }};
  }
  /// Waits for `count` active edges. A `count` of 0 does not suspend.
  auto cycles(std::uint64_t count, SourceLocation location = SourceLocation::current()) {
    return WaitAwaitable{count == 0, "cycles of", &path(), location, [this, count](detail::Waiter waiter) {
                           cycle_waiters_.add_timer(cycle_ + count, attach_waiter(waiter));
                         }};
  }
  /// Waits for the next falling edge. On a DUT-generated clock this is an `error`: use `Edge::falling`.
  auto falling_edge(SourceLocation location = SourceLocation::current()) {
    return delay(get_time_to_falling_edge(), location);
  }

  /// Waits for the next edge at which the one-bit port `level` equals `expected`.
  auto until(BitPortRef level, bool expected = true, SourceLocation location = SourceLocation::current()) {
    const auto* bit = static_cast<const std::uint8_t*>(level.get_port().get_storage());
    return WaitAwaitable{false, expected ? "a 1 on" : "a 0 on", &level.get_port().get_port_name(), location,
                         [this, bit, expected](detail::Waiter waiter) {
                           edge_conditions_.push_back({attach_waiter(waiter), nullptr, bit, expected});
                         }};
  }
  /// Waits for the next edge at which `condition()` returns true.
  template <std::predicate Condition>
  auto until(Condition condition, SourceLocation location = SourceLocation::current()) {
    return WaitAwaitable{
        false, "a condition at an edge of", &path(), location, [this, condition](detail::Waiter waiter) {
          const auto test = [](const void* c) -> bool { return (*static_cast<const Condition*>(c))(); };
          edge_conditions_.push_back({attach_waiter(waiter), test, &condition, true});
        }};
  }

  /// Calls `action()` at every edge outside reset, before that edge's tasks resume. It is faster than a task.
  /// Call `each_edge` from a constructor or a task, not from a callback.
  template <class Action>
  void each_edge(Action action) {
    static constexpr bool always = true;
    add_callback(&always, std::move(action));
  }
  /// Calls `action()` only at edges at which the one-bit port `level` is 1.
  template <class Action>
  void each_edge(BitPortRef level, Action action) {
    add_callback(level.get_port().get_storage(), std::move(action));
  }
  /// Calls `action()` only at edges at which `*enabled` is true. `*enabled` must outlive the run.
  template <class Action>
  void each_edge(const bool* enabled, Action action) {
    add_callback(enabled, std::move(action));
  }
  /// Registers an agent's callback, with the arguments of `each_edge`. A test that releases no reset, and
  /// only checks the reset state, does not fail because such a callback never ran.
  template <class... Arguments>
  void add_agent_callback(Arguments... arguments) {
    each_edge(std::move(arguments)...);
    ++agent_callback_count_;
  }

 private:
  friend class detail::Scheduler;
  friend class detail::InternalClocks;
  friend class Reset;

  Clock() = default;

  struct EdgeCondition {
    detail::Waiter waiter;
    // If null, `operand` points to the storage of a one-bit port.
    bool (*test)(const void*);
    const void* operand;
    bool expected;
  };
  struct Callback {
    const std::uint8_t* enable;
    void (*call)(void*);
    std::unique_ptr<void, void (*)(void*)> action;
  };

  template <class Action>
  void add_callback(const void* enable, Action action) {
    add_callback({static_cast<const std::uint8_t*>(enable),
                  [](void* a) { (*static_cast<Action*>(a))(); },
                  {new Action{std::move(action)}, [](void* a) { delete static_cast<Action*>(a); }}});
  }
  void add_callback(Callback callback);
  [[nodiscard]] detail::Waiter attach_waiter(detail::Waiter waiter) const {
    waiter.process->last_clock = this;
    return waiter;
  }
  void set_reset_asserted(bool asserted);
  /// Returns whether the asserted reset has skipped every edge of a callback, or of a pending `until`.
  [[nodiscard]] bool has_skipped_observer() const;
  [[nodiscard]] Time get_time_to_falling_edge() const;

  std::uint64_t cycle_ = 0;
  std::uint64_t next_rise_ = detail::TimerQueue::never;
  std::uint64_t next_fall_ = detail::TimerQueue::never;
  // The period is period_ + fraction_ / denominator_ picoseconds; remainder_ accumulates the fraction.
  std::uint64_t period_ = 0;
  std::uint64_t fraction_ = 0;
  std::uint64_t denominator_ = 1;
  std::uint64_t remainder_ = 0;
  std::uint64_t high_time_ = 0;
  std::uint64_t last_rise_ = 0;
  int asserted_reset_count_ = 0;
  // The values of cycle_ at the last release of reset, at the last edge before a reset, and at the last
  // each_edge.
  std::uint64_t release_cycle_ = 0;
  std::uint64_t last_cycle_outside_reset_ = 0;
  std::uint64_t last_registration_cycle_ = 0;
  // Nonzero if the DUT uses only this clock's rising edge.
  std::uint32_t pulse_mask_ = 0;
  // The storage of the driven or tracked port.
  std::uint8_t* pin_ = nullptr;
  // The level after an active edge of a tracked port.
  bool active_level_ = true;
  bool was_active_ = false;
  std::vector<detail::Waiter> edge_waiters_;
  detail::TimerQueue cycle_waiters_;
  std::vector<EdgeCondition> edge_conditions_;
  std::vector<Callback> callbacks_;
  std::size_t agent_callback_count_ = 0;
};

/// Drives a reset port, which is asserted from time zero until `pulse` or `release` deasserts it.
class Reset : public Component {
 public:
  /// Drives `port` with polarity `active`, for the domain of `clock`.
  Reset(Component& parent, Clock& clock, Input<bool>& port, Active active,
        SourceLocation location = SourceLocation::current());
  /// Drives a reset that several clock domains share. `clocks` must not be empty; `pulse` counts the first.
  Reset(Component& parent, std::vector<Clock*> clocks, Input<bool>& port, Active active,
        SourceLocation location = SourceLocation::current());

  /// Asserts the reset for `cycles` edges, deasserts it, and waits for one more edge.
  Task pulse(std::uint64_t cycles = 4, SourceLocation location = SourceLocation::current());
  /// Asserts the reset, and calls `reset_phase` on each component of the parent's subtree whose `is_reset_by`
  /// accepts it. Does nothing if already asserted.
  void hold();
  /// Deasserts the reset. Does nothing if it is not asserted.
  void release();
  /// Declares that the test leaves this reset asserted on purpose, so that callbacks on its clocks need not
  /// run.
  void allow_unreleased() { allows_unreleased_ = true; }

  /// Returns whether the reset is asserted.
  [[nodiscard]] bool is_asserted() const { return asserted_; }
  /// Returns the clocks of the domains that the reset belongs to.
  [[nodiscard]] const std::vector<Clock*>& get_clocks() const { return clocks_; }
  /// Fails the test if the reset is still asserted, and a callback or an `until` never saw an edge.
  void check_phase() override;

 private:
  void drive_port(bool asserted);

  std::vector<Clock*> clocks_;
  Input<bool>& port_;
  Active active_;
  bool asserted_ = false;
  bool allows_unreleased_ = false;
};

}  // namespace playtest
