/// @file
/// Semaphores, mutexes, bounded queues and timeouts for concurrent tasks.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <utility>

#include "playtest/report.hpp"
#include "playtest/task.hpp"

namespace playtest {

/// A counting semaphore. Tasks acquire permits in the order in which they asked. It must outlive its tasks.
class Semaphore {
 public:
  /// Starts with `permit_count` permits. Timeout messages show `name`.
  explicit Semaphore(std::size_t permit_count, std::string name = "semaphore")
      : permit_count_{permit_count}, changed_{std::move(name)} {}

  /// Waits for a permit, and takes it. A task that is cancelled while it waits takes none.
  Task acquire(SourceLocation location = SourceLocation::current()) {
    const WaitEntry entry{*this};
    while (permit_count_ == 0 || waiters_.front() != &entry) co_await changed_.wait(location);
    --permit_count_;
  }
  /// Takes a permit if one is available and no task is waiting. Returns whether it did.
  [[nodiscard]] bool try_acquire() {
    if (permit_count_ == 0 || !waiters_.empty()) return false;
    --permit_count_;
    return true;
  }
  /// Adds one permit.
  void release() {
    ++permit_count_;
    changed_.notify();
  }

 private:
  struct WaitEntry {
    explicit WaitEntry(Semaphore& semaphore) : owner{semaphore} { owner.waiters_.push_back(this); }
    WaitEntry(const WaitEntry&) = delete;
    WaitEntry& operator=(const WaitEntry&) = delete;
    ~WaitEntry() {
      std::erase(owner.waiters_, this);
      owner.changed_.notify();
    }
    Semaphore& owner;
  };

  std::size_t permit_count_;
  std::deque<const WaitEntry*> waiters_;
  Event changed_;
};

/// A lock that tasks obtain in the order in which they asked. It is not recursive, and must outlive its
/// tasks.
class Mutex {
 public:
  /// Holds the lock until it is destroyed, which also happens when its task is cancelled.
  class [[nodiscard]] Guard {
   public:
    /// Used by `lock`.
    explicit Guard(Semaphore& semaphore) : semaphore_{&semaphore} {}
    /// Takes over the lock of `other`.
    Guard(Guard&& other) noexcept : semaphore_{std::exchange(other.semaphore_, nullptr)} {}
    /// Exchanges locks with `other`.
    Guard& operator=(Guard&& other) noexcept {
      std::swap(semaphore_, other.semaphore_);
      return *this;
    }
    ~Guard() {
      if (semaphore_ != nullptr) semaphore_->release();
    }

   private:
    Semaphore* semaphore_;
  };

  /// Creates an unlocked mutex. Timeout messages show `name`.
  explicit Mutex(std::string name = "mutex") : semaphore_{1, std::move(name)} {}

  /// Waits for the lock: `const auto guard = co_await mutex.lock();`.
  TaskOf<Guard> lock(SourceLocation location = SourceLocation::current()) {
    co_await semaphore_.acquire(location);
    co_return Guard{semaphore_};
  }

 private:
  Semaphore semaphore_;
};

/// A bounded FIFO between tasks, like a SystemVerilog mailbox. It must outlive its tasks.
template <class T>
class Queue {
 public:
  /// Holds at most `capacity` items, which must be at least 1. Timeout messages show `name`.
  explicit Queue(std::size_t capacity = SIZE_MAX, const std::string& name = "queue")
      : free_slots_{capacity, name + ".not_full"}, filled_slots_{0, name + ".not_empty"} {
    if (capacity == 0) refuse("{}: capacity must be at least 1, got 0", name);
  }

  /// Waits until there is room, and appends `item`.
  Task push(T item, SourceLocation location = SourceLocation::current()) {
    co_await free_slots_.acquire(location);
    append_item(std::move(item));
  }
  /// Appends `item` if there is room. Returns whether it did.
  [[nodiscard]] bool try_push(T item) {
    if (!free_slots_.try_acquire()) return false;
    append_item(std::move(item));
    return true;
  }
  /// Waits for an item, and removes and returns the oldest.
  TaskOf<T> pop(SourceLocation location = SourceLocation::current()) {
    co_await filled_slots_.acquire(location);
    co_return remove_item();
  }
  /// Removes and returns the oldest item, or returns nothing if none is available.
  std::optional<T> try_pop() {
    return filled_slots_.try_acquire() ? std::optional<T>{remove_item()} : std::nullopt;
  }
  /// Returns the number of items.
  [[nodiscard]] std::size_t size() const { return items_.size(); }

 private:
  void append_item(T item) {
    items_.push_back(std::move(item));
    filled_slots_.release();
  }
  T remove_item() {
    T item = std::move(items_.front());
    items_.pop_front();
    free_slots_.release();
    return item;
  }

  std::deque<T> items_;
  Semaphore free_slots_;
  Semaphore filled_slots_;
};

/// Awaits `awaitable` for at most `limit`, and then cancels it. Returns whether it completed.
template <class Awaitable>
TaskOf<bool> with_timeout(Time limit, Awaitable awaitable,
                          SourceLocation location = SourceLocation::current()) {
  // The extra picosecond accepts an awaitable that completes exactly at the limit.
  auto first = race(detail::make_tasks(std::move(awaitable), delay(limit + 1_ps, location)), location);
  const std::size_t index = co_await first;
  co_return index == 0;
}

namespace detail {
template <class T>
Task store_result(TaskOf<T> task, std::optional<T>& result) {
  result = co_await task;
}
}  // namespace detail

/// Awaits `task` for at most `limit`, and then cancels it. Returns its result, or nothing after a timeout.
template <class T>
  requires(!std::is_void_v<T>)
TaskOf<std::optional<T>> with_timeout(Time limit, TaskOf<T> task,
                                      SourceLocation location = SourceLocation::current()) {
  std::optional<T> result;
  TaskOf<bool> waiting = with_timeout(limit, detail::store_result(std::move(task), result), location);
  co_await waiting;
  co_return result;
}

}  // namespace playtest
