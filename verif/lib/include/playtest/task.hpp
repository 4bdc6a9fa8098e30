/// @file
/// Tasks, which are coroutines that wait in simulated time, and their concurrency operations.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "playtest/detail/scheduler_state.hpp"
#include "playtest/time.hpp"

/// Marks a type whose values must be awaited. Discarding one is a compile error.
#define PLAYTEST_MUST_AWAIT [[nodiscard("write co_await before this call")]]

namespace playtest {

namespace detail {

void handle_process_return(const std::exception_ptr& error);
[[noreturn]] void report_miscompiled_coroutine(SourceLocation location);

struct TaskPromiseBase : PooledFrame {
  std::coroutine_handle<> caller;
  std::exception_ptr error;

  struct ReturnToCaller : std::suspend_always {
    TaskPromiseBase* promise;
    [[nodiscard]] std::coroutine_handle<> await_suspend(std::coroutine_handle<> /*task*/) const noexcept {
      if (promise->caller) return promise->caller;
      handle_process_return(promise->error);
      return std::noop_coroutine();
    }
  };
  std::suspend_always initial_suspend() noexcept { return {}; }
  ReturnToCaller final_suspend() noexcept { return {{}, this}; }
  void unhandled_exception() noexcept { error = std::current_exception(); }
};

template <class T>
struct TaskPromise : TaskPromiseBase {
  std::optional<T> value;
  void return_value(T result) { value = std::move(result); }
  T take_result() { return std::move(*value); }
};

template <>
struct TaskPromise<void> : TaskPromiseBase {
  void return_void() {}
  void take_result() {}
};

/// Owns a coroutine's frame.
template <class Promise>
class CoroutineFrame {
 public:
  CoroutineFrame() = default;
  CoroutineFrame(Promise& promise, [[maybe_unused]] SourceLocation location)
      : handle_{std::coroutine_handle<Promise>::from_promise(promise)} {
#if !defined(__clang__) && __GNUC__ * 100 + __GNUC_MINOR__ < 1203
    // GCC bug 106188 puts a variable before the frame header, so resuming the handle would be undefined.
    if (handle_.address() != scheduler_state.newest_frame) report_miscompiled_coroutine(location);
#endif
  }
  CoroutineFrame(CoroutineFrame&& other) noexcept : handle_{other.release()} {}
  CoroutineFrame& operator=(CoroutineFrame&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~CoroutineFrame() {
    if (handle_) handle_.destroy();
  }

  std::coroutine_handle<Promise> release() { return std::exchange(handle_, {}); }
  const std::coroutine_handle<Promise>* operator->() const { return &handle_; }
  const std::coroutine_handle<Promise>& operator*() const { return handle_; }

 private:
  std::coroutine_handle<Promise> handle_;
};

}  // namespace detail

/// A coroutine that returns a `T`. It starts when it is awaited or forked, which may happen only once.
/// Objects that its parameters refer to must outlive it.
template <class T>
class PLAYTEST_MUST_AWAIT TaskOf {
 public:
  /// The coroutine promise, which only the compiler uses.
  struct promise_type : detail::TaskPromise<T> {
    TaskOf get_return_object(SourceLocation location = SourceLocation::current()) {
      return TaskOf{*this, location};
    }
  };

  /// Creates an empty task, which completes immediately.
  TaskOf()
    requires std::is_void_v<T>
  = default;

  /// Returns whether the task is empty. Called by `co_await`.
  [[nodiscard]] bool await_ready() const noexcept { return !*frame_; }
  /// Starts the task, which resumes `caller` when it returns. Called by `co_await`.
  std::coroutine_handle<> await_suspend(std::coroutine_handle<> caller) noexcept {
    frame_->promise().caller = caller;
    return *frame_;
  }
  /// Returns the task's result, or rethrows its exception. Called by `co_await`.
  T await_resume() {
    if constexpr (std::is_void_v<T>) {
      if (!*frame_) return;
    }
    if (frame_->promise().error) [[unlikely]] {
      std::rethrow_exception(frame_->promise().error);
    }
    return frame_->promise().take_result();
  }

  /// Transfers ownership of the coroutine frame to the caller, and leaves the task empty.
  std::coroutine_handle<> release() { return frame_.release(); }

 private:
  TaskOf(promise_type& promise, SourceLocation location) : frame_{promise, location} {}
  detail::CoroutineFrame<promise_type> frame_;
};

/// A task that returns no value.
using Task = TaskOf<void>;

/// The awaitable that wait functions return. Testbenches `co_await` it, and do not construct it.
template <class RegisterWaiter>
struct PLAYTEST_MUST_AWAIT WaitAwaitable {
  /// Whether the wait is already complete.
  bool is_complete;
  /// Describes the wait in timeout messages, such as "an edge of".
  const char* wait_description;
  /// The name that follows `wait_description`, or null.
  const std::string* target_name;
  /// The source location of the wait.
  SourceLocation location;
  /// Registers the suspended process with the event source.
  RegisterWaiter register_waiter;

  [[nodiscard]] bool await_ready() const noexcept { return is_complete; }
  void await_suspend(std::coroutine_handle<> task) {
    register_waiter(detail::suspend_process(task, wait_description, target_name, location));
  }
  void await_resume() const noexcept {}
};
template <class RegisterWaiter>
WaitAwaitable(bool, const char*, const std::string*, SourceLocation, RegisterWaiter)
    -> WaitAwaitable<RegisterWaiter>;

/// A copyable handle to a task started by `fork` or `background`. Destroying it does not cancel the task.
class Job {
 public:
  /// Creates a handle that is already done.
  Job() = default;
  /// Used by the scheduler.
  explicit Job(detail::Process& process) : process_{&process}, generation_{process.generation} {}

  /// Returns whether the task has returned or been cancelled.
  [[nodiscard]] bool done() const { return process_ == nullptr || process_->generation != generation_; }
  /// Terminates the task at its suspension point, and destroys its local variables. A task that cancels
  /// itself terminates at its next wait. Does nothing if the task is done.
  void cancel() const;
  /// Waits until the task returns or is cancelled.
  auto join(SourceLocation location = SourceLocation::current()) const {
    return WaitAwaitable{
        done(), "the end of", done() ? nullptr : &process_->name, location,
        [process = process_](detail::Waiter waiter) { detail::add_waiter(process->joiners, waiter); }};
  }

 private:
  friend TaskOf<std::size_t> race(std::vector<Task> tasks, SourceLocation location);
  detail::Process* process_ = nullptr;
  std::uint64_t generation_ = 0;
};

/// Starts `task` concurrently, in this time step. The test fails unless it returns or is cancelled before the
/// end. Timeout messages show `name`.
Job fork(Task task, std::string name = "fork", SourceLocation location = SourceLocation::current());
/// Starts `task` concurrently, like `fork`, but the test may end while it is still running.
Job background(Task task, std::string name = "background",
               SourceLocation location = SourceLocation::current());

/// A notification between tasks. It has no state: a `notify` with no waiting task is lost.
class Event {
 public:
  /// Timeout messages show `name`.
  explicit Event(std::string name = "") : name_{std::move(name)} {}

  /// Resumes all waiting tasks, in the current time step.
  void notify() {
    for (const detail::Waiter waiter : waiters_) detail::wake_process(waiter);
    waiters_.clear();
  }
  /// Waits for the next `notify`.
  auto wait(SourceLocation location = SourceLocation::current()) {
    return WaitAwaitable{false, "the event", &name_, location,
                         [this](detail::Waiter waiter) { detail::add_waiter(waiters_, waiter); }};
  }

 private:
  std::string name_;
  std::vector<detail::Waiter> waiters_;
};

/// Returns the current simulated time.
inline Time now() { return {detail::scheduler_state.now}; }

namespace detail {
void wake_after(Time span, Waiter waiter);
void wake_when(const std::function<bool()>& condition, Waiter waiter);
[[noreturn]] void report_timeout(Time limit, SourceLocation location);

template <class Awaitable>
Task make_task(Awaitable awaitable) {
  co_await std::move(awaitable);
}

template <class... Awaitables>
std::vector<Task> make_tasks(Awaitables... awaitables) {
  std::vector<Task> tasks;
  (tasks.push_back(make_task(std::move(awaitables))), ...);
  return tasks;
}
}  // namespace detail

/// Waits for the simulated time `span`. A `span` of zero does not suspend.
inline auto delay(Time span, SourceLocation location = SourceLocation::current()) {
  return WaitAwaitable{span.ps == 0, "a delay", nullptr, location,
                       [span](detail::Waiter waiter) { detail::wake_after(span, waiter); }};
}

/// Waits until this time step's writes are applied and `condition()` is true of the settled values. It is
/// evaluated after every time step, so `Clock::until` is much faster.
template <class Condition>
auto when(Condition condition, SourceLocation location = SourceLocation::current()) {
  return WaitAwaitable{false, "a condition", nullptr, location,
                       [condition](detail::Waiter waiter) { detail::wake_when(condition, waiter); }};
}

/// Waits, in the same time step, until pending writes are applied and the DUT has settled.
inline auto settled(SourceLocation location = SourceLocation::current()) {
  return when([] { return true; }, location);
}

/// Runs `tasks` concurrently, and waits for all of them.
Task join(std::vector<Task> tasks, SourceLocation location = SourceLocation::current());
/// Runs `tasks` (at least one) concurrently until one returns, and cancels the others. Returns its index, or
/// the lowest index if several return together.
TaskOf<std::size_t> race(std::vector<Task> tasks, SourceLocation location = SourceLocation::current());

/// Runs two or more tasks or waits concurrently, and waits for all of them.
template <class First, class Second, class... Rest>
  requires(!std::is_same_v<Second, SourceLocation>)
Task join(First first, Second second, Rest... rest) {
  return join(detail::make_tasks(std::move(first), std::move(second), std::move(rest)...), SourceLocation{});
}

/// Runs two or more tasks or waits concurrently, and returns the index of the first to complete. Cancels the
/// others.
template <class First, class Second, class... Rest>
  requires(!std::is_same_v<Second, SourceLocation>)
TaskOf<std::size_t> race(First first, Second second, Rest... rest) {
  return race(detail::make_tasks(std::move(first), std::move(second), std::move(rest)...), SourceLocation{});
}

/// Awaits `awaitable`, and fails the test if it takes longer than `limit`.
template <class Awaitable>
Task within(Time limit, Awaitable awaitable, SourceLocation location = SourceLocation::current()) {
  // The extra picosecond accepts an awaitable that completes exactly at the limit.
  auto first = race(detail::make_tasks(std::move(awaitable), delay(limit + 1_ps, location)), location);
  if (co_await first != 0) detail::report_timeout(limit, location);
}

}  // namespace playtest
