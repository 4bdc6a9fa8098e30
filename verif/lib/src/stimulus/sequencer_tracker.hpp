// Connects a run to its sequencers.
#pragma once

#include "playtest/detail/stimulus_interceptor.hpp"
#include "run/run_state.hpp"

namespace playtest::detail {

struct SequencerTracker {
  /// Starts interception if the request needs it. Call it after the testbench is built.
  static void begin_run(RunState& run);
  /// Routes all further items through the log and the request's interceptor.
  static void intercept_items(RunState& run);
  /// Stores the item counts in the result, and adds each sequencer's last item to a failure.
  static void store_item_counts(RunState& run);
};

}  // namespace playtest::detail
