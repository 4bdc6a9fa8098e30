#include "playtest/sequence.hpp"

#include <algorithm>
#include <utility>

namespace playtest {

SequencerBase::SequencerBase(Component& parent, std::string name, SourceLocation location)
    : Component{parent, std::move(name), location}, arrived_{path() + ".next_sequence"} {}

SequencerBase::SequenceEntry::SequenceEntry(SequencerBase& sequencer, void* items, SourceLocation coroutine,
                                            std::uint32_t sequence_priority)
    : owner{&sequencer},
      sequence{items},
      source{coroutine},
      number{++owner->sequence_count_},
      priority{sequence_priority} {
  if (priority == 0) refuse("{}: sequence priority must be at least 1, got 0", owner->path());
  owner->entries_.push_back(this);
  owner->has_sequences_ = true;
  owner->arrived_.notify();
}

void SequencerBase::SequenceEntry::detach_from_sequencer() {
  if (owner == nullptr) return;
  std::vector<SequenceEntry*>& entries = owner->entries_;
  const auto position = std::ranges::find(entries, this);
  if (std::cmp_less(position - entries.begin(), owner->next_entry_index_)) --owner->next_entry_index_;
  entries.erase(position);
  std::exchange(owner, nullptr)->has_sequences_ = !entries.empty();
}

SequencerBase::SequenceEntry& SequencerBase::arbitrate_entries() {
  if (arbitration_ == Arbitration::in_order) return *entries_.front();
  if (arbitration_ == Arbitration::weighted) {
    std::uint64_t total = 0;
    for (const SequenceEntry* entry : entries_) total += entry->priority;
    auto entry = entries_.begin();
    for (auto draw = random.below(total); draw >= (*entry)->priority; ++entry) draw -= (*entry)->priority;
    return **entry;
  }
  const std::uint32_t min_priority = arbitration_ == Arbitration::priority
                                         ? std::ranges::max(entries_, {}, &SequenceEntry::priority)->priority
                                         : 0;
  for (;;) {
    next_entry_index_ %= entries_.size();
    SequenceEntry& entry = *entries_[next_entry_index_++];
    if (entry.priority >= min_priority) return entry;
  }
}

}  // namespace playtest
