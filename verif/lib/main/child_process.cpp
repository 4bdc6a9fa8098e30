#include "child_process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <iostream>
#include <system_error>
#include <tuple>

namespace playtest::detail {

namespace {

constexpr std::size_t log_half_bytes = 60'000;
// The time that a child has after its wall-clock limit to close its waveform and respond.
constexpr double grace_seconds = 10;

/// Keeps the first and the last `log_half_bytes` of the appended text.
class BoundedLog {
 public:
  void append_text(std::string_view bytes) {
    text_ += bytes;
    if (text_.size() > 4 * log_half_bytes) drop_middle();
  }
  std::string finish_text() {
    drop_middle();
    return omitted_byte_count_ == 0
               ? text_
               : text_.insert(log_half_bytes, fmt::format("\n[{} bytes omitted]\n", omitted_byte_count_));
  }

 private:
  void drop_middle() {
    if (text_.size() <= 2 * log_half_bytes) return;
    omitted_byte_count_ += text_.size() - (2 * log_half_bytes);
    text_.erase(log_half_bytes, text_.size() - (2 * log_half_bytes));
  }

  std::string text_;
  std::uint64_t omitted_byte_count_ = 0;
};

void read_available_output(int pipe, BoundedLog& log) {
  static std::array<char, 1 << 16> buffer;  // The default capacity of a pipe.
  const ssize_t size = read(pipe, buffer.data(), buffer.size());
  if (size > 0) log.append_text({buffer.data(), static_cast<std::size_t>(size)});
}

double convert_to_seconds(timeval time) {
  return static_cast<double>(time.tv_sec) + (static_cast<double>(time.tv_usec) / 1e6);
}

std::string read_and_truncate(int descriptor) {
  struct stat status{};
  check_system_call(fstat(descriptor, &status), "fstat");
  std::string text(status.st_size, ' ');
  check_system_call(static_cast<int>(pread(descriptor, text.data(), text.size(), 0)), "read");
  check_system_call(ftruncate(descriptor, 0), "ftruncate");
  return text;
}

}  // namespace

int check_system_call(int status, const char* call) {
  if (status < 0) throw std::system_error{errno, std::generic_category(), call};
  return status;
}

void set_parent_death_signal(pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
}

BlockedSignal::BlockedSignal(int signal) {
  sigset_t blocked;
  sigemptyset(&blocked);
  sigaddset(&blocked, signal);
  sigprocmask(SIG_BLOCK, &blocked, &previous_mask_);
  descriptor_ = signalfd(-1, &blocked, SFD_CLOEXEC | SFD_NONBLOCK);
}

BlockedSignal::~BlockedSignal() {
  close(descriptor_);
  sigprocmask(SIG_SETMASK, &previous_mask_, nullptr);
}

void BlockedSignal::consume_signal() const {
  signalfd_siginfo details{};
  std::ignore = read(descriptor_, &details, sizeof details);
}

ChildProcessRunner::ChildProcessRunner()
    : response_fd_{check_system_call(memfd_create("response", MFD_CLOEXEC), "memfd_create")} {
  check_system_call(pipe2(log_pipe_.data(), O_CLOEXEC), "pipe");
  check_system_call(fcntl(log_pipe_[0], F_SETFL, O_NONBLOCK), "fcntl");
}

ChildProcessRunner::~ChildProcessRunner() {
  for (const int descriptor : {log_pipe_[0], log_pipe_[1], response_fd_}) close(descriptor);
  // Reaps the processes that a test started, which the supervisor inherits as a subreaper.
  while (waitpid(-1, nullptr, WNOHANG) > 0) continue;
}

pid_t ChildProcessRunner::start_child(const std::function<std::string()>& function) const {
  const pid_t parent = getpid();
  const pid_t child = check_system_call(fork(), "fork");
  if (child != 0) return child;
  set_parent_death_signal(parent);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(log_pipe_[1], STDOUT_FILENO);
  dup2(log_pipe_[1], STDERR_FILENO);
  const std::string response = function();
  std::cout.flush();
  std::fflush(nullptr);
  _exit(pwrite(response_fd_, response.data(), response.size(), 0) == std::ssize(response) ? 0 : 1);
}

ChildExit ChildProcessRunner::wait_for_exit(pid_t child, double wall_seconds) const {
  const auto start_time = std::chrono::steady_clock::now();
  const BlockedSignal child_signal{SIGCHLD};
  std::array<pollfd, 2> events{{{log_pipe_[0], POLLIN, 0}, {child_signal.get_descriptor(), POLLIN, 0}}};
  ChildExit child_exit;
  BoundedLog log;
  int status = 0;
  rusage usage{};
  while (check_system_call(wait4(child, &status, WNOHANG, &usage), "wait") == 0) {
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_time;
    child_exit.timed_out = wall_seconds > 0 && elapsed.count() > wall_seconds + grace_seconds;
    if (child_exit.timed_out) kill(child, SIGKILL);
    poll(events.data(), events.size(), 1000);
    child_signal.consume_signal();
    read_available_output(log_pipe_[0], log);
  }
  read_available_output(log_pipe_[0], log);
  child_exit.response = read_and_truncate(response_fd_);
  if (status != 0) child_exit.response.clear();
  child_exit.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  child_exit.cpu_seconds = convert_to_seconds(usage.ru_utime) + convert_to_seconds(usage.ru_stime);
  child_exit.log = log.finish_text();
  return child_exit;
}

}  // namespace playtest::detail
