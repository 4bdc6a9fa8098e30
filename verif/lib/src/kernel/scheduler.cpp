#include "kernel/scheduler.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace playtest::detail {

constexpr std::uint64_t never = TimerQueue::never;

// A reset that is still asserted after this many edges is taken to have had its effect.
constexpr std::uint64_t reset_effect_cycles = 4;

Scheduler* active_scheduler = nullptr;

void throw_no_active_run() { throw std::logic_error{"this Playtest function requires a running test"}; }

SourceLocation Scheduler::get_failure_location() const {
  const Process* process = scheduler_state.running_process;
  return process != nullptr && process->wait_location.line() != 0 ? process->wait_location : test_location_;
}

Clock* Scheduler::get_fastest_clock() const {
  return bench_clocks_.empty() ? nullptr : std::ranges::min(bench_clocks_, {}, &Clock::period);
}

Clock* Scheduler::get_slowest_clock() const {
  return bench_clocks_.empty() ? nullptr : std::ranges::max(bench_clocks_, {}, &Clock::period);
}

std::string Scheduler::describe_current_time() const {
  if (!started_) return "before simulation started";
  std::string text = "at " + to_string(now());
  const Clock* clock = get_fastest_clock();
  for (const Clock* other : bench_clocks_) {
    if (other->last_rise_ == scheduler_state.now && clock->last_rise_ != scheduler_state.now) clock = other;
  }
  return clock == nullptr ? text : fmt::format("{} (cycle {} of {})", text, clock->cycle(), clock->path());
}

std::string Scheduler::describe_resets() const {
  std::string rows;
  for (const Clock* clock : generated_clocks_) {
    if (clock->is_in_reset()) rows += fmt::format("\n  {} is held in reset", clock->path());
  }
  return rows;
}

void Scheduler::wake_after(Time span, Waiter waiter) {
  const std::uint64_t due = span.ps < never - scheduler_state.now ? scheduler_state.now + span.ps : never;
  timers_.add_timer(due, waiter);
  single_clock_deadline_ = std::min(single_clock_deadline_, due);
}

void Scheduler::wake_when(const std::function<bool()>& condition, Waiter waiter) {
  conditions_.push_back({condition, waiter});
  single_clock_deadline_ = 0;
}

void Scheduler::schedule_deposit(std::byte* destination, std::vector<std::byte> bytes) {
  deposits_.emplace_back(destination, std::move(bytes));
  single_clock_deadline_ = 0;
}

void Scheduler::limit_end_time(std::uint64_t time) {
  end_ = std::min(end_, time);
  single_clock_deadline_ = std::min(single_clock_deadline_, time);
}

void Scheduler::notify_reset_released() {
  has_released_reset_ = true;
  if (is_state_random_) request_settled_checks();
}

bool Scheduler::should_report_violation(const RtlEvent& event) {
  if (is_repeating_checks) return true;
  if (event.kind == RtlEvent::Kind::settled_violation || simulation_.is_combinational_check(event.location)) {
    request_settled_checks();
    return false;
  }
  return !is_state_random_ || event.kind == RtlEvent::Kind::fixed_violation;
}

void Scheduler::request_settled_checks() {
  needs_settled_checks_ = true;
  single_clock_deadline_ = 0;
}

void Scheduler::run_settled_checks() {
  if (is_state_random_) {
    is_state_random_ = !has_released_reset_ || std::ranges::any_of(generated_clocks_, [](const Clock* clock) {
      return clock->is_in_reset() && clock->cycle() < reset_effect_cycles;
    });
  }
  needs_settled_checks_ = is_state_random_ && has_released_reset_;
  if (is_state_random_) return;
  is_repeating_checks = true;
  model_->repeat_combinational_checks();
  is_repeating_checks = false;
}

void Scheduler::initialise_model() {
  model_ = &simulation_.get_model();
  commit_writes();
  started_ = true;
  simulation_.evaluate_initial_state();
  internal_clocks_.track_remaining_pins();
  for (Clock* clock : tracked_clocks_) clock->was_active_ = (*clock->pin_ != 0) == clock->active_level_;
}

void Scheduler::run_time_zero() {
  begin_batch();
  processes_.run_ready_processes();
  finish_step();
}

bool Scheduler::needs_both_edges(const Clock& clock) const {
  return clock.pin_ != nullptr && (clock.pulse_mask_ == 0 || use_plain_eval_);
}

[[gnu::always_inline]] inline void Scheduler::advance_clock(Clock& clock) {
  clock.last_rise_ = clock.next_rise_;
  clock.remainder_ += clock.fraction_;
  const bool carry = clock.remainder_ >= clock.denominator_;
  clock.remainder_ -= carry ? clock.denominator_ : 0;
  clock.next_rise_ += clock.period_ + (carry ? 1 : 0);
}

[[gnu::always_inline]] inline void Scheduler::evaluate_edge_conditions(Clock& clock) {
  auto kept = clock.edge_conditions_.begin();
  for (const Clock::EdgeCondition& watch : clock.edge_conditions_) {
    if (!watch.waiter.is_valid()) continue;
    const bool value = watch.test != nullptr ? watch.test(watch.operand)
                                             : *static_cast<const std::uint8_t*>(watch.operand) != 0;
    if (value == watch.expected) {
      wake_process(watch.waiter);
    } else {
      if (&*kept != &watch) *kept = watch;
      ++kept;
    }
  }
  clock.edge_conditions_.erase(kept, clock.edge_conditions_.end());
}

[[gnu::always_inline]] inline void Scheduler::wake_waiters(Clock& clock) {
  if (++clock.cycle_ == clock.cycle_waiters_.get_next_due()) clock.cycle_waiters_.wake_due_waiters();
  if (!clock.edge_waiters_.empty()) {
    for (const Waiter waiter : clock.edge_waiters_) wake_process(waiter);
    clock.edge_waiters_.clear();
  }
  if (!clock.edge_conditions_.empty() && !clock.is_in_reset()) evaluate_edge_conditions(clock);
}

[[gnu::always_inline]] inline void Scheduler::run_callbacks(Clock& clock) {
  if (clock.is_in_reset()) return;
  scheduler_state.callback_clock = &clock;
  for (const Clock::Callback& callback : clock.callbacks_) {
    if (*callback.enable != 0) {
      ++scheduler_state.activation_id;
      callback.call(callback.action.get());
    }
  }
}

void Scheduler::run_edge_activations(const std::vector<Clock*>& clocks) {
  for (Clock* clock : clocks) wake_waiters(*clock);
  begin_batch();
  for (Clock* clock : clocks) run_callbacks(*clock);
  if (!scheduler_state.ready.empty()) processes_.run_ready_processes();
}

[[gnu::always_inline]] inline void Scheduler::commit_writes() {
  for (InputPort* port = std::exchange(scheduler_state.pending_writes, nullptr); port != nullptr;
       port = port->next_pending_write_) {
    port->is_write_pending_ = false;
    if (port->width_ <= 8) {
      *static_cast<std::uint8_t*>(port->write_storage_) = static_cast<std::uint8_t>(port->staged_);
    } else if (port->width_ <= 16) {
      *static_cast<std::uint16_t*>(port->write_storage_) = static_cast<std::uint16_t>(port->staged_);
    } else if (port->width_ <= 32) {
      *static_cast<std::uint32_t*>(port->write_storage_) = static_cast<std::uint32_t>(port->staged_);
    } else if (port->width_ <= 64) {
      *static_cast<std::uint64_t*>(port->write_storage_) = port->staged_;
    } else {
      std::ranges::copy(port->staged_words_, static_cast<std::uint32_t*>(port->write_storage_));
    }
  }
}

void Scheduler::settle_model() { use_plain_eval_ ? model_->eval() : model_->settle(); }

// The hot loop: runs the edges of `clock` while no other event is due.
template <bool BothEdges>
void Scheduler::run_single_clock(Clock& clock) {
  Model& model = *model_;
  const std::uint32_t pulse_mask = clock.pulse_mask_;
  do {
    scheduler_state.now = clock.next_rise_;
    advance_clock(clock);
    wake_waiters(clock);
    begin_batch();
    run_callbacks(clock);
    if (!scheduler_state.ready.empty()) processes_.run_ready_processes();
    if constexpr (BothEdges) {
      *clock.pin_ = 1;
      model.settle();
    } else if (pulse_mask != 0) {
      model.pulse(pulse_mask);
    }
    if (scheduler_state.pending_writes != nullptr) {
      commit_writes();
      model.settle();
    }
    if constexpr (BothEdges) {
      const std::uint64_t fall = scheduler_state.now + clock.high_time_;
      if (fall >= single_clock_deadline_) {
        clock.next_fall_ = fall;
        break;
      }
      scheduler_state.now = fall;
      *clock.pin_ = 0;
      model.settle();
    }
  } while (clock.next_rise_ < single_clock_deadline_);
}

bool Scheduler::run_until(std::uint64_t end) {
  end_ = end;
  const bool can_run_single_clock = !use_plain_eval_ && tracked_clocks_.empty() && !model_->has_delays;
  for (;;) {
    Clock* first = nullptr;
    std::uint64_t first_rise = never;
    std::uint64_t other_event_time = timers_.get_next_due();
    if (model_->has_delays) other_event_time = std::min(other_event_time, simulation_.get_next_delay_time());
    for (Clock* clock : generated_clocks_) {
      other_event_time =
          std::min({other_event_time, clock->next_fall_, std::max(first_rise, clock->next_rise_)});
      if (clock->next_rise_ < first_rise) {
        first_rise = clock->next_rise_;
        first = clock;
      }
    }
    const std::uint64_t time = std::min(first_rise, other_event_time);
    if (model_->has_delays && time <= end_ && simulation_.has_delay_before(time)) {
      run_fractional_step(time - 1);
      continue;
    }
    if (time >= end_) return time != never;
    if (first_rise < other_event_time && can_run_single_clock && conditions_.empty() &&
        !needs_settled_checks_) {
      single_clock_deadline_ = std::min(other_event_time, end_);
      needs_both_edges(*first) ? run_single_clock<true>(*first) : run_single_clock<false>(*first);
      if (!conditions_.empty() || !deposits_.empty() || needs_settled_checks_) finish_step();
    } else {
      run_step(time);
    }
  }
}

void Scheduler::run_step(std::uint64_t time) {
  scheduler_state.now = time;
  rising_clocks_.clear();
  for (Clock* clock : generated_clocks_) {
    if (clock->next_rise_ != time) continue;
    advance_clock(*clock);
    rising_clocks_.push_back(clock);
  }
  if (timers_.get_next_due() == time) timers_.wake_due_waiters();
  run_edge_activations(rising_clocks_);
  if (!tracked_clocks_.empty()) simulation_.save_ports();
  apply_edges(time);
  if (!tracked_clocks_.empty()) process_tracked_edges();
  finish_step();
}

// Runs the RTL delay that ends between `time` and the next picosecond.
void Scheduler::run_fractional_step(std::uint64_t time) {
  scheduler_state.now = time;
  simulation_.advance_to_next_delay();
  if (!tracked_clocks_.empty()) simulation_.save_ports();
  settle_model();
  if (!tracked_clocks_.empty()) process_tracked_edges();
  finish_step();
}

// Applies all clock edges at `time` in one evaluation.
void Scheduler::apply_edges(std::uint64_t time) {
  bool levels_change = model_->has_delays && simulation_.get_next_delay_time() == time;
  std::uint32_t pulses = 0;
  for (Clock* clock : generated_clocks_) {
    if (clock->next_fall_ == time) {
      *clock->pin_ = 0;
      clock->next_fall_ = never;
      levels_change = true;
    }
  }
  for (Clock* clock : rising_clocks_) {
    if (needs_both_edges(*clock)) {
      clock->next_fall_ = time + clock->high_time_;
      levels_change = true;
    } else {
      pulses |= clock->pulse_mask_;
    }
  }
  if (!levels_change) {
    if (pulses != 0) model_->pulse(pulses);
    return;
  }
  for (const Clock* clock : rising_clocks_) {
    if (clock->pin_ != nullptr) *clock->pin_ = 1;
  }
  settle_model();
  if (pulses == 0) return;
  for (const Clock* clock : rising_clocks_) {
    if ((clock->pulse_mask_ & pulses) != 0) *clock->pin_ = 0;
  }
  settle_model();
}

// An edge of a DUT-generated clock is detected only after evaluation, so its tasks read the saved port
// values.
void Scheduler::process_tracked_edges() {
  std::vector<Clock*> edges;
  for (Clock* clock : tracked_clocks_) {
    const bool active = (*clock->pin_ != 0) == clock->active_level_;
    if (!std::exchange(clock->was_active_, active) && active) edges.push_back(clock);
  }
  if (edges.empty()) return;
  simulation_.swap_saved_ports();
  try {
    run_edge_activations(edges);
  } catch (...) {
    simulation_.swap_saved_ports();
    throw;
  }
  simulation_.swap_saved_ports();
}

bool Scheduler::wake_conditions() {
  std::erase_if(conditions_, [](const SettledCondition& condition) {
    if (condition.waiter.is_valid() && condition.predicate()) wake_process(condition.waiter);
    return !condition.waiter.is_valid();
  });
  return !scheduler_state.ready.empty();
}

void Scheduler::finish_step() {
  for (;;) {
    while (scheduler_state.pending_writes != nullptr || !deposits_.empty()) {
      if (!tracked_clocks_.empty()) simulation_.save_ports();
      commit_writes();
      for (const auto& [destination, bytes] : deposits_) std::ranges::copy(bytes, destination);
      deposits_.clear();
      settle_model();
      if (!tracked_clocks_.empty()) process_tracked_edges();
    }
    const bool has_ready_tasks = !conditions_.empty() && wake_conditions();
    // A testbench with no clock applies all of its stimulus in one time step.
    if (needs_settled_checks_ && (!has_ready_tasks || generated_clocks_.empty())) run_settled_checks();
    if (!has_ready_tasks) break;
    begin_batch();
    processes_.run_ready_processes();
  }
  if (use_plain_eval_) simulation_.dump_waves();
}

}  // namespace playtest::detail
