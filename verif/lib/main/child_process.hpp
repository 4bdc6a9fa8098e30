// The child processes in which the supervisor executes runs.
#pragma once

#include <sys/types.h>

#include <array>
#include <csignal>
#include <functional>
#include <string>

namespace playtest::detail {

/// Returns `status`, or throws `std::system_error` for the system call `call` if it is negative.
int check_system_call(int status, const char* call);
/// Makes the kernel kill this process when `parent` dies. Exits at once if it has already died.
void set_parent_death_signal(pid_t parent);

/// Blocks a signal for the lifetime of this object, and makes it available through a pollable descriptor.
class BlockedSignal {
 public:
  explicit BlockedSignal(int signal);
  BlockedSignal(const BlockedSignal&) = delete;
  BlockedSignal& operator=(const BlockedSignal&) = delete;
  ~BlockedSignal();

  [[nodiscard]] int get_descriptor() const { return descriptor_; }
  void consume_signal() const;

 private:
  sigset_t previous_mask_{};
  int descriptor_;
};

/// The exit state and the output of a child process.
struct ChildExit {
  /// Empty if the process crashed, or was killed at the timeout.
  std::string response;
  bool timed_out = false;
  int signal = 0;
  double cpu_seconds = 0;
  /// The head and the tail of its standard output and standard error.
  std::string log;
};

/// Runs the processes of one request, one at a time, and collects their output and responses.
class ChildProcessRunner {
 public:
  ChildProcessRunner();
  ChildProcessRunner(const ChildProcessRunner&) = delete;
  ChildProcessRunner& operator=(const ChildProcessRunner&) = delete;
  ~ChildProcessRunner();

  /// Forks a process that calls `function`. Its return value, in that process or a fork of it, is the
  /// response.
  pid_t start_child(const std::function<std::string()>& function) const;
  /// Waits for `child`, and kills it a grace period after `wall_seconds`. 0 disables the timeout.
  [[nodiscard]] ChildExit wait_for_exit(pid_t child, double wall_seconds) const;

 private:
  std::array<int, 2> log_pipe_{};
  int response_fd_;
};

}  // namespace playtest::detail
