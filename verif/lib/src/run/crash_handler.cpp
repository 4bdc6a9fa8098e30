#include "run/crash_handler.hpp"

#include <sys/time.h>

#include <array>
#include <csetjmp>
#include <csignal>
#include <cstdlib>

namespace playtest::detail {

namespace {

constexpr std::array caught_signals{SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGALRM};

sigjmp_buf* recovery_point = nullptr;
AbortStatus abort_status;
void (*request_stop)() = nullptr;
volatile std::sig_atomic_t alarm_count = 0;
constexpr int max_alarms = 5;
constexpr long microseconds_between_alarms = 100'000;
// The alternate signal stack, which lets the handler run after a stack overflow.
std::array<char, 1 << 16> handler_stack;

[[noreturn]] void abort_to_recovery_point(AbortReason reason, int signal) {
  abort_status = {reason, signal};
  siglongjmp(*recovery_point, 1);
}

// A siglongjmp out of malloc or the FST writer corrupts its state, so a timeout first requests a normal stop.
void handle_signal(int signal) {
  if (signal != SIGALRM) abort_to_recovery_point(AbortReason::signal, signal);
  alarm_count = alarm_count + 1;
  if (request_stop == nullptr || alarm_count > max_alarms)
    abort_to_recovery_point(AbortReason::wall_clock, signal);
  request_stop();
}

// Without this handler, GoogleTest and CTest would report exit(0) as a pass.
void handle_exit() {
  if (recovery_point != nullptr) abort_to_recovery_point(AbortReason::exit, 0);
}

}  // namespace

bool has_wall_clock_expired() { return alarm_count != 0; }

void restart_wall_clock(double wall_seconds) {
  const auto microseconds = static_cast<long>(wall_seconds * 1e6);
  const itimerval timer{{0, microseconds_between_alarms},
                        {microseconds / 1'000'000, microseconds % 1'000'000}};
  alarm_count = 0;
  setitimer(ITIMER_REAL, &timer, nullptr);
}

AbortStatus run_guarded(const std::function<void()>& work, double wall_seconds, void (*stop_callback)()) {
  request_stop = stop_callback;
  static bool is_exit_handler_registered = false;
  if (!is_exit_handler_registered) is_exit_handler_registered = std::atexit(handle_exit) == 0;

  const stack_t stack{handler_stack.data(), 0, handler_stack.size()};
  stack_t stack_before{};
  sigaltstack(&stack, &stack_before);
  struct sigaction action{};
  action.sa_handler = handle_signal;
  action.sa_flags = SA_ONSTACK | SA_RESTART;
  std::array<struct sigaction, caught_signals.size()> actions_before{};

  sigjmp_buf jump_buffer;
  abort_status = {};
  recovery_point = &jump_buffer;
  for (std::size_t i = 0; i < caught_signals.size(); ++i)
    sigaction(caught_signals[i], &action, &actions_before[i]);
  if (sigsetjmp(jump_buffer, 1) == 0) {
    restart_wall_clock(wall_seconds);
    work();
  }
  restart_wall_clock(0);
  for (std::size_t i = 0; i < caught_signals.size(); ++i)
    sigaction(caught_signals[i], &actions_before[i], nullptr);
  sigaltstack(&stack_before, nullptr);
  recovery_point = nullptr;
  if (abort_status.reason == AbortReason::exit) is_exit_handler_registered = false;
  return abort_status;
}

void abort_run() {
  if (recovery_point == nullptr) std::abort();
  abort_to_recovery_point(AbortReason::requested, 0);
}

}  // namespace playtest::detail
