// The trace window: the interval of a run for which the waveform and the transaction log are written.
#pragma once

#include "run/run_state.hpp"

namespace playtest::detail {

/// Opens or closes the window according to the request. Returns the time at which to call it again.
Time update_trace_window(RunState& run, Time reached);
void close_trace_window(RunState& run);
/// Appends `text` to the transaction log. Does nothing outside the window.
void write_transaction_log(RunState& run, const std::string& text);

}  // namespace playtest::detail
