// The scheduler state that per-cycle code accesses inline.
#pragma once

#include <coroutine>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <source_location>
#include <string>
#include <vector>

namespace playtest {
class Clock;
class InputPort;
/// A position in a C++ source file. Functions take it as a defaulted last parameter, so that a failure
/// reports the caller's line.
using SourceLocation = std::source_location;
}  // namespace playtest

namespace playtest::detail {

struct Process;

/// A handle that resumes a process. It expires when the process resumes for any reason, or is cancelled.
struct Waiter {
  Process* process;
  std::uint64_t wait_generation;

  [[nodiscard]] bool is_valid() const;
};

/// A simulation thread: a forked task and the tasks that it awaits.
struct Process {
  std::uint64_t wait_generation = 0;
  std::coroutine_handle<> innermost_coroutine;
  const char* wait_description = "its start";
  const std::string* wait_target_name = nullptr;
  SourceLocation wait_location;
  // The clock that the process last waited on, or null.
  const Clock* last_clock = nullptr;

  std::coroutine_handle<> outermost_coroutine;
  // Incremented when the process ends, so that a Job can detect its reuse.
  std::uint64_t generation = 0;
  std::string name;
  bool must_finish = false;
  std::vector<Waiter> joiners;
};

inline bool Waiter::is_valid() const { return process->wait_generation == wait_generation; }

struct SchedulerState {
  std::uint64_t now = 0;
  std::uint64_t check_count = 0;
  // Incremented for each resumed task or callback. Activations from batch_start_id onward belong to one
  // batch, and have no defined order.
  std::uint64_t activation_id = 1;
  std::uint64_t batch_start_id = 1;
  Process* running_process = nullptr;
  // The clock whose callbacks are running, or ran last.
  const Clock* callback_clock = nullptr;
  // The head of the linked list of inputs with uncommitted writes.
  InputPort* pending_writes = nullptr;
  bool is_logging = false;  // Whether transactions are being logged.
  const void* newest_frame = nullptr;
  std::vector<Waiter> ready;
};
extern SchedulerState scheduler_state;

/// Returns the clock of the running callback, or the clock that the running task last waited on, or null.
inline const Clock* get_active_clock() {
  const Process* process = scheduler_state.running_process;
  return process != nullptr ? process->last_clock : scheduler_state.callback_clock;
}

/// Suspends the running process. `wait_description` and `target_name` complete the phrase "waits for ...".
inline Waiter suspend_process(std::coroutine_handle<> task, const char* wait_description,
                              const std::string* target_name, SourceLocation location) {
  Process& process = *scheduler_state.running_process;
  process.innermost_coroutine = task;
  process.wait_description = wait_description;
  process.wait_target_name = target_name;
  process.wait_location = location;
  return {&process, process.wait_generation};
}

inline void wake_process(Waiter waiter) {
  if (waiter.is_valid()) scheduler_state.ready.push_back({waiter.process, ++waiter.process->wait_generation});
}

/// Appends `waiter`. Removes expired waiters before reallocating, since the list may never be notified.
void add_waiter(std::vector<Waiter>& waiters, Waiter waiter);

/// A priority queue of waiters, ordered by due time or cycle.
class TimerQueue {
 public:
  static constexpr std::uint64_t never = ~0ULL;

  [[nodiscard]] std::uint64_t get_next_due() const { return next_due_; }
  void add_timer(std::uint64_t due, Waiter waiter);
  void wake_due_waiters();

 private:
  struct Timer {
    std::uint64_t due;
    Waiter waiter;
    bool operator<(const Timer& other) const { return due > other.due; }
  };
  std::uint64_t next_due_ = never;
  std::vector<Timer> heap_;
};

/// Allocates coroutine frames from free lists, because each transaction may create several.
struct PooledFrame {
  static void* operator new(std::size_t size);  // NOLINT(misc-new-delete-overloads): the delete is sized.
  static void operator delete(void* frame, std::size_t size);
};

}  // namespace playtest::detail
