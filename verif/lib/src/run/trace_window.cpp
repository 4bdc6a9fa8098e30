#include "run/trace_window.hpp"

#include "stimulus/sequencer_tracker.hpp"

namespace playtest::detail {

namespace {

void open_trace_window(RunState& run) {
  run.transactions.open(output_file("transactions.log"));
  if (!run.transactions) refuse("cannot create transactions.log in {}", run.request.directory);
  run.transactions << fmt::format("{:>16} {:>10}\n", "time (ns)", "cycle");
  scheduler_state.is_logging = true;
  SequencerTracker::intercept_items(run);
  run.simulation.open_waves(run.directory.get_path() / "waves.fst", run.request.scopes);
  run.result.waveform = "waves.fst";
  run.scheduler.disable_direct_evaluation();
}

}  // namespace

Time update_trace_window(RunState& run, Time reached) {
  constexpr Time never{TimerQueue::never};
  const Time from = run.request.waves_from.value_or(never);
  const Time to = run.request.waves_to.value_or(never);
  if (reached < from) return from;
  if (run.result.waveform.empty()) {
    open_trace_window(run);
    if (reached != Time{}) run.simulation.dump_waves();
  }
  if (reached <= to) return to == never ? never : to + 1_ps;
  close_trace_window(run);
  return never;
}

void close_trace_window(RunState& run) {
  if (!run.simulation.has_waves()) return;
  if (run.failed && run.result.verdict != Verdict::cancelled) {
    write_transaction_log(run,
                          fmt::format("{}: {}", describe(run.result.verdict), run.result.failure.message));
  }
  run.simulation.dump_waves();
  // Extend the waveform by one cycle, so that a viewer can show a marker at the failure time.
  const Time end = now();
  if (run.failed || run.test_finished) scheduler_state.now += run.result.period.ps;
  run.simulation.close_waves();
  scheduler_state.now = end.ps;
  run.transactions.close();
  scheduler_state.is_logging = run.request.verbose;
}

void write_transaction_log(RunState& run, const std::string& text) {
  if (!run.transactions.is_open()) return;
  const Clock* clock = run.scheduler.get_fastest_clock();
  run.transactions << fmt::format("{:12}.{:03} {:10}  {}\n", scheduler_state.now / 1000,
                                  scheduler_state.now % 1000, clock != nullptr ? clock->cycle() : 0, text);
}

}  // namespace playtest::detail
