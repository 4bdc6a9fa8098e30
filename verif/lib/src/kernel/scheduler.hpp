// Advances simulated time, and implements the timing rule of docs/reference/timing-model.md.
#pragma once

#include <utility>

#include "kernel/internal_clocks.hpp"
#include "kernel/process_table.hpp"
#include "playtest/clock.hpp"
#include "verilator/rtl_events.hpp"
#include "verilator/simulation.hpp"

namespace playtest::detail {

class Scheduler {
 public:
  Scheduler(ProcessTable& processes, Simulation& simulation, SourceLocation test_location)
      : processes_{processes}, simulation_{simulation}, test_location_{test_location} {}

  [[nodiscard]] ProcessTable& get_processes() const { return processes_; }
  [[nodiscard]] Simulation& get_simulation() const { return simulation_; }
  /// Returns the location for a failure that has none of its own: the running task's last wait, or else the
  /// test.
  [[nodiscard]] SourceLocation get_failure_location() const;

  void add_generated_clock(Clock& clock) {
    generated_clocks_.push_back(&clock);
    bench_clocks_.push_back(&clock);
  }
  /// Adds the output of a PLL or an oscillator, which may stop.
  void add_internal_clock(Clock& clock) { generated_clocks_.push_back(&clock); }
  /// Must be called when a clock starts or stops.
  void notify_clock_changed() { single_clock_deadline_ = 0; }
  [[nodiscard]] const std::vector<Clock*>& get_generated_clocks() const { return generated_clocks_; }
  [[nodiscard]] InternalClocks& get_internal_clocks() { return internal_clocks_; }
  void add_tracked_clock(Clock& clock) { tracked_clocks_.push_back(&clock); }
  /// Returns null if the testbench generates no clock, as does `get_slowest_clock`.
  [[nodiscard]] Clock* get_fastest_clock() const;
  [[nodiscard]] Clock* get_slowest_clock() const;
  /// Returns a phrase such as "at 4.21 us (cycle 421 of clk_i)".
  [[nodiscard]] std::string describe_current_time() const;
  /// Returns one line per clock that is in reset. Each line starts with a newline.
  [[nodiscard]] std::string describe_resets() const;

  /// Records that the testbench has a `Reset`, so the DUT's state is random until it has taken effect.
  void add_reset() { is_state_random_ = is_state_random_ || !started_; }
  void notify_reset_released();
  [[nodiscard]] bool has_released_reset() const { return has_released_reset_; }
  /// Returns whether the violation `event` fails the run now. If it may be a glitch, it is checked again when
  /// the time step has settled.
  bool should_report_violation(const RtlEvent& event);

  void wake_after(Time span, Waiter waiter);
  void wake_when(const std::function<bool()>& condition, Waiter waiter);
  /// Copies `bytes` to `destination` in the model when this time step's port writes are committed.
  void schedule_deposit(std::byte* destination, std::vector<std::byte> bytes);

  /// Commits the writes made by constructors, and evaluates the DUT for the first time.
  void initialise_model();
  /// Runs the tasks that start at time zero.
  void run_time_zero();
  /// Runs the time steps before `end`, unless stopped. Returns whether any event is still scheduled.
  bool run_until(std::uint64_t end);
  /// Makes `run_until` return before the time step at `time`.
  void limit_end_time(std::uint64_t time);
  /// Makes `run_until` return after the current time step.
  void request_stop() { limit_end_time(0); }
  /// Evaluates both edges of each clock with Verilator's `eval()` from now on.
  void disable_direct_evaluation() { use_plain_eval_ = true; }
  [[nodiscard]] bool has_started() const { return started_; }

 private:
  struct SettledCondition {
    std::function<bool()> predicate;
    Waiter waiter;
  };

  [[nodiscard]] bool needs_both_edges(const Clock& clock) const;
  template <bool BothEdges>
  void run_single_clock(Clock& clock);
  void run_step(std::uint64_t time);
  void apply_edges(std::uint64_t time);
  void run_fractional_step(std::uint64_t time);
  void finish_step();
  void request_settled_checks();
  void run_settled_checks();

  static void advance_clock(Clock& clock);
  static void wake_waiters(Clock& clock);
  static void evaluate_edge_conditions(Clock& clock);
  static void run_callbacks(Clock& clock);
  void run_edge_activations(const std::vector<Clock*>& clocks);
  static void commit_writes();
  void settle_model();
  void process_tracked_edges();
  bool wake_conditions();

  ProcessTable& processes_;
  Simulation& simulation_;
  SourceLocation test_location_;
  Model* model_ = nullptr;
  // run_single_clock returns before this time.
  std::uint64_t single_clock_deadline_ = 0;
  std::uint64_t end_ = 0;
  bool use_plain_eval_ = false;
  bool started_ = false;
  bool is_state_random_ = false;
  bool has_released_reset_ = false;
  bool needs_settled_checks_ = false;
  std::vector<Clock*> generated_clocks_;
  // Those of generated_clocks_ that the testbench generates, which never stop.
  std::vector<Clock*> bench_clocks_;
  InternalClocks internal_clocks_{*this};
  std::vector<Clock*> tracked_clocks_;
  std::vector<Clock*> rising_clocks_;
  TimerQueue timers_;
  std::vector<SettledCondition> conditions_;
  std::vector<std::pair<std::byte*, std::vector<std::byte>>> deposits_;
};

/// The scheduler of the run in progress, or null.
extern Scheduler* active_scheduler;
[[noreturn]] void throw_no_active_run();

/// Throws `std::logic_error` outside a test.
inline Scheduler& get_scheduler() {
  if (active_scheduler == nullptr) throw_no_active_run();
  return *active_scheduler;
}

}  // namespace playtest::detail
