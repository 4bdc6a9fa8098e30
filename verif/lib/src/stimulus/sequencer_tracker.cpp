#include "stimulus/sequencer_tracker.hpp"

#include "playtest/analysis.hpp"
#include "playtest/sequence.hpp"

namespace playtest {

bool SequencerBase::fetch_intercepted_item(SequenceEntry& entry) {
  detail::ItemRequest item_request{path(),      entry.number, entry.source, entry.sequence,
                                   entry.drawn, *any_item_,   items_ + 1};
  detail::StimulusInterceptor* interceptor = detail::get_active_run().request.interceptor;
  if (!(interceptor != nullptr ? interceptor->supply_item(item_request) : item_request.fetch_item()))
    return false;
  skipped_item_count_ += item_request.timing_key - (items_ + 1);
  items_ = item_request.timing_key;
  if (detail::scheduler_state.is_logging)
    detail::log_transaction(path() + " starts", any_item_->get_fields());
  return true;
}

namespace detail {

namespace {

std::vector<SequencerBase*> find_sequencers(RunState& run) {
  std::vector<SequencerBase*> sequencers;
  for (Component* component : run.bench->get_subtree()) {
    if (auto* sequencer = dynamic_cast<SequencerBase*>(component)) sequencers.push_back(sequencer);
  }
  return sequencers;
}

}  // namespace

void SequencerTracker::begin_run(RunState& run) {
  if (run.request.verbose || run.request.interceptor != nullptr) intercept_items(run);
  if (run.request.interceptor == nullptr) return;
  std::vector<std::string> paths;
  for (const SequencerBase* sequencer : find_sequencers(run)) paths.push_back(sequencer->path());
  run.request.interceptor->begin_run(paths);
}

void SequencerTracker::intercept_items(RunState& run) {
  for (SequencerBase* sequencer : find_sequencers(run)) sequencer->is_intercepted_ = true;
}

void SequencerTracker::store_item_counts(RunState& run) {
  for (const SequencerBase* sequencer : find_sequencers(run)) {
    const std::uint64_t count = sequencer->items_ - sequencer->skipped_item_count_;
    if (count == 0) continue;
    run.result.sent[sequencer->path()] = count;
    if (!run.failed || run.result.verdict == Verdict::error) continue;
    // An item may point into a destroyed sequence; a crash while formatting it must not replace the failure.
    run_guarded(
        [&] {
          const std::string item = describe(sequencer->any_item_->get_fields());
          run.result.failure.stimulus += fmt::format("\n  sent  {} on {}{}{}", count, sequencer->path(),
                                                     item.empty() ? "" : ", the last: ", item);
        },
        0);
  }
}

}  // namespace detail

}  // namespace playtest
