// Recovers control from a run that crashes, hangs or aborts, so that all runs share one shutdown path.
#pragma once

#include <functional>

namespace playtest::detail {

enum class AbortReason { none, requested, wall_clock, signal, exit };

struct AbortStatus {
  AbortReason reason = AbortReason::none;
  int signal = 0;
};

/// Calls `work`; an abort does not unwind its stack. After `wall_seconds` (0 for no limit), a signal handler
/// calls `stop_callback`, and aborts `work` 0.5 s later.
AbortStatus run_guarded(const std::function<void()>& work, double wall_seconds,
                        void (*stop_callback)() = nullptr);

/// Returns whether the wall-clock limit has expired.
bool has_wall_clock_expired();
/// Restarts the timer with `wall_seconds`. A forked process needs this, because it inherits no timer.
void restart_wall_clock(double wall_seconds);

[[noreturn]] void abort_run();

}  // namespace playtest::detail
