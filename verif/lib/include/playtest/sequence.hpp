/// @file
/// Sequences generate items, sequencers arbitrate between sequences, and drivers apply items to ports.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "playtest/component.hpp"
#include "playtest/detail/item.hpp"

namespace playtest {

namespace detail {
struct SequencerTracker;
}

/// A coroutine that generates items with `co_yield`, and cannot `co_await`. Each item is generated when the
/// driver requests it. Pass parameters by value unless the referenced objects outlive the sequence.
template <class T>
class [[nodiscard("pass the sequence to Sequencer::run")]] Sequence {
 public:
  /// The coroutine promise, which only the compiler uses.
  struct promise_type : detail::PooledFrame {
    const T* item = nullptr;

    Sequence get_return_object(SourceLocation location = SourceLocation::current()) {
      return Sequence{*this, location};
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(const T& value) noexcept {
      item = &value;
      return {};
    }
    void return_void() noexcept { item = nullptr; }
    [[noreturn]] void unhandled_exception() { throw; }
    // A sequence consumes no simulated time. To wait between items, call `send` from a Task.
    void await_transform() = delete;
  };

  /// Returns the next item, valid until the next call, or null at the end. Do not call it again after null.
  const T* next() {
    frame_->resume();
    return frame_->promise().item;
  }

  /// A single-pass iterator, for range-based `for` loops.
  struct Iterator {
    Sequence* sequence;
    const T* item;
    const T& operator*() const { return *item; }
    void operator++() { item = sequence->next(); }
    bool operator==(std::nullptr_t) const { return item == nullptr; }
  };
  /// Generates the first item, and returns an iterator to it. Call it only once.
  Iterator begin() { return {this, next()}; }
  /// Returns the end sentinel.
  std::nullptr_t end() { return nullptr; }

  /// Returns the source location of the coroutine.
  [[nodiscard]] SourceLocation get_location() const { return location_; }

 private:
  Sequence(promise_type& promise, SourceLocation location) : frame_{promise, location}, location_{location} {}
  detail::CoroutineFrame<promise_type> frame_;
  SourceLocation location_;
};

/// Returns a sequence that yields each element of the container `items`.
template <detail::Range Items>
Sequence<typename Items::value_type> each_of(Items items) {
  for (const auto& item : items) co_yield item;
}

/// How a sequencer selects among concurrent sequences.
enum class Arbitration : std::uint8_t {
  /// One item from each sequence in rotation. This is the default.
  round_robin,
  /// Each sequence runs to completion, oldest first.
  in_order,
  /// The highest priority; round-robin among equals.
  priority,
  /// Random, in proportion to the priorities.
  weighted,
};

/// The type-independent base of `Sequencer`.
class SequencerBase : public Component {
 public:
  /// Creates an idle sequencer with round-robin arbitration.
  SequencerBase(Component& parent, std::string name, SourceLocation location = SourceLocation::current());

  /// Sets the arbitration policy.
  void set_arbitration(Arbitration arbitration) { arbitration_ = arbitration; }

 protected:
  /// A running sequence. It detaches from the sequencer when it ends or its task is cancelled.
  struct SequenceEntry {
    SequenceEntry(SequencerBase& sequencer, void* items, SourceLocation coroutine,
                  std::uint32_t sequence_priority);
    SequenceEntry(const SequenceEntry&) = delete;
    SequenceEntry& operator=(const SequenceEntry&) = delete;
    ~SequenceEntry() { detach_from_sequencer(); }
    void detach_from_sequencer();

    SequencerBase* owner;
    void* sequence;
    SourceLocation source;
    // The 1-based index among the sequences started on this sequencer.
    std::uint64_t number;
    // Counted only while items are intercepted.
    std::uint64_t drawn = 0;
    std::uint32_t priority;
    detail::Waiter waiter{};
  };

  /// Returns a random stream for the current item only. Use it for driver timing, so that removing an item
  /// during shrinking does not change the timing of the others.
  [[nodiscard]] Random item_random() const { return random.derive_stream(items_); }
  /// Returns the sequence that supplies the next item. At least one must be running.
  SequenceEntry& select_entry() { return entries_.size() == 1 ? *entries_.front() : arbitrate_entries(); }
  /// Fetches the next item of `entry` through the log and the stimulus interceptor. Returns false at the end.
  bool fetch_intercepted_item(SequenceEntry& entry);

  /// Whether any sequence is running.
  bool has_sequences_ = false;
  /// Whether items pass through the log and the stimulus interceptor.
  bool is_intercepted_ = false;
  /// The 1-based index of the current item.
  std::uint64_t items_ = 0;
  /// The current item, type-erased.
  detail::AnyItem* any_item_ = nullptr;
  /// Notified when a sequence starts.
  Event arrived_;

 private:
  friend struct detail::SequencerTracker;
  SequenceEntry& arbitrate_entries();

  std::vector<SequenceEntry*> entries_;
  Arbitration arbitration_ = Arbitration::round_robin;
  std::size_t next_entry_index_ = 0;
  std::uint64_t sequence_count_ = 0;
  // Items omitted by a replay, which preserves the original item indices.
  std::uint64_t skipped_item_count_ = 0;
};

/// Runs sequences of `T`, and supplies their items to a driver.
template <class T>
class Sequencer : public SequencerBase {
 public:
  using SequencerBase::SequencerBase;

  /// Runs `sequence`, and returns when the driver has completed its last item. `priority` must be at least 1.
  Task run(Sequence<T> sequence, std::uint32_t priority = 1,
           SourceLocation location = SourceLocation::current()) {
    SequenceEntry entry{*this, &sequence, sequence.get_location(), priority};
    co_await WaitAwaitable{false, "its sequence to end on", &path(), location,
                           [&entry](detail::Waiter waiter) { entry.waiter = waiter; }};
  }
  /// Runs a sequence of the single `item`, and returns when the driver has completed it.
  Task send(T item, std::uint32_t priority = 1, SourceLocation location = SourceLocation::current()) {
    return run(yield_item(std::move(item)), priority, location);
  }

  /// Completes the previous item, and returns the next, or null if none is available. Only the driver calls
  /// it. The pointer is valid until the next call.
  const T* try_next() {
    while (has_sequences_) {
      SequenceEntry& entry = select_entry();
      if (is_intercepted_) [[unlikely]] {
        if (fetch_intercepted_item(entry)) return &*current_.item;
      } else if (current_.fetch_item(entry.sequence)) {
        ++items_;
        return &*current_.item;
      }
      entry.detach_from_sequencer();
      detail::wake_process(entry.waiter);
    }
    return nullptr;
  }

 private:
  /// Holds a copy, because the sequence may be cancelled while its item is being driven.
  struct CurrentItem final : detail::AnyItem {
    explicit CurrentItem(detail::AnyItem*& registered) { registered = this; }

    [[gnu::always_inline]] bool fetch_item(void* sequence) override {
      const T* next = static_cast<Sequence<T>*>(sequence)->next();
      if (next != nullptr) item = *next;
      return next != nullptr;
    }
    [[nodiscard, gnu::cold]] Fields get_fields() const override {
      if constexpr ((detail::get_item_support<T>() & detail::can_print) != 0) {
        if (item) return to_fields(*item);
      }
      return {};
    }
    [[gnu::cold]] bool serialize_item(detail::Archive& archive) override {
      constexpr bool is_serializable = (detail::get_item_support<T>() & detail::can_store) != 0;
      if constexpr (is_serializable) detail::serialize_value(archive, item ? *item : item.emplace());
      return is_serializable;
    }

    std::optional<T> item;
  };

  static Sequence<T> yield_item(T item) { co_yield item; }
  CurrentItem current_{any_item_};
};

/// A sequencer combined with its driver. Derive from it, and override `drive`.
template <class T>
class Driver : public Sequencer<T> {
 public:
  using Sequencer<T>::Sequencer;

  /// Calls `drive` for each item, one at a time.
  Task run_phase() override {
    for (;;) {
      while (const T* item = this->try_next()) co_await drive(*item);
      co_await this->arrived_.wait(this->get_location());
    }
  }

 protected:
  /// Applies `item` to the DUT's ports, and returns when the next item may start.
  virtual Task drive(const T& item) = 0;
};

}  // namespace playtest
