// The interface that records or replaces items between sequences and their sequencers.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "playtest/detail/item.hpp"
#include "playtest/detail/scheduler_state.hpp"

namespace playtest::detail {

/// A sequencer's request for the next item of one sequence.
struct ItemRequest {
  const std::string& sequencer;
  // The 1-based index among the sequences started on the sequencer.
  std::uint64_t sequence_index;
  SourceLocation source;
  void* sequence;
  // The number of items fetched from this sequence so far.
  std::uint64_t& fetched_count;
  AnyItem& item;
  std::uint64_t timing_key;  // The key of the item's `item_random`.

  /// Fetches the sequence's next item. Returns false if the sequence has ended.
  [[nodiscard]] bool fetch_item() const {
    ++fetched_count;
    return item.fetch_item(sequence);
  }
};

class StimulusInterceptor {
 public:
  /// Called once the testbench is built, with the paths of all sequencers.
  virtual void begin_run(const std::vector<std::string>& sequencers) = 0;
  /// Sets the request's item, and optionally its timing key. Returns false to end the sequence.
  virtual bool supply_item(ItemRequest& item_request) = 0;
  /// Called at the end of a run that has not failed.
  virtual void finish_run(const std::set<std::string>& settings_read) = 0;

 protected:
  ~StimulusInterceptor() = default;
};

}  // namespace playtest::detail
