#include "checkpoints.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <ctime>
#include <filesystem>

#include "child_process.hpp"

namespace playtest::detail {

namespace {

// The minimum CPU time between checkpoints. A replay runs for up to twice this to reach its window.
constexpr double min_interval_cpu_seconds = 0.25;
// The interval is also at least this multiple of the cost of a fork, which grows with the process size.
constexpr double interval_per_fork_cost = 400;
constexpr int resume_signal = SIGUSR1;

double get_cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

void kill_and_reap(pid_t& pid) {
  if (pid == 0) return;
  kill(pid, SIGKILL);
  waitpid(std::exchange(pid, 0), nullptr, 0);
}

bool has_other_threads() { return std::filesystem::hard_link_count("/proc/self/task") > 3; }

/// A snapshot of the offsets of open files. A fork shares them with its parent, which keeps changing them.
class FileOffsetSnapshot {
 public:
  FileOffsetSnapshot() {
    for (const auto& entry : std::filesystem::directory_iterator{"/proc/self/fd"}) {
      const int descriptor = std::stoi(entry.path().filename());
      struct stat status{};
      if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode))
        files_.push_back({descriptor, lseek(descriptor, 0, SEEK_CUR), status.st_size, status.st_nlink != 0});
    }
  }

  /// Restores the offsets. To preserve the run's output, write-only files are replaced by /dev/null, and
  /// read-write files by temporary copies.
  void restore_offsets() const {
    for (const OpenFile& file : files_) {
      const int flags = fcntl(file.descriptor, F_GETFL);
      if ((flags & O_ACCMODE) == O_WRONLY) {
        replace_descriptor(file.descriptor, open("/dev/null", O_WRONLY | O_CLOEXEC));
      } else if ((flags & O_ACCMODE) == O_RDWR && file.has_name) {
        const int copy = memfd_create("replay", MFD_CLOEXEC);
        for (off_t offset = 0; sendfile(copy, file.descriptor, &offset, file.size - offset) > 0;) continue;
        fcntl(copy, F_SETFL, flags);
        replace_descriptor(file.descriptor, copy);
      }
      lseek(file.descriptor, file.offset, SEEK_SET);
    }
  }

 private:
  struct OpenFile {
    int descriptor;
    off_t offset;
    off_t size;
    bool has_name;  // False for the file that carries the response.
  };

  static void replace_descriptor(int descriptor, int replacement) {
    dup2(replacement, descriptor);
    ::close(replacement);
  }

  std::vector<OpenFile> files_;
};

}  // namespace

void WaveformReplayRequest::apply_to(RunRequest& request) const {
  request.waves_from = from;
  request.waves_to = to;
  request.stop_at = stop;
  request.is_waveform_replay = true;
  request.wall_seconds = wall_seconds;
}

CheckpointManager::CheckpointManager() : supervisor_{getpid()} {
  void* memory =
      mmap(nullptr, sizeof(SharedState), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  check_system_call(memory == MAP_FAILED ? -1 : 0, "mmap");
  shared_ = new (memory) SharedState{};
  check_system_call(pipe2(parent_death_pipe_.data(), O_CLOEXEC), "pipe");
}

CheckpointManager::~CheckpointManager() {
  for (const int descriptor : parent_death_pipe_) ::close(descriptor);
  for (Checkpoint& checkpoint : shared_->checkpoints) kill_and_reap(checkpoint.pid);
  kill_and_reap(shared_->killed_pid);
  munmap(shared_, sizeof(SharedState));
}

void CheckpointManager::attach_to_run(RunCommand& command, bool keeps_checkpoints) {
  ::close(parent_death_pipe_[1]);
  due_cpu_seconds_ = min_interval_cpu_seconds;
  command.request.on_progress = [this, &command, keeps_checkpoints](RunProgress progress) mutable {
    shared_->progress = progress;
    if (!keeps_checkpoints || !is_checkpoint_due(command.window, progress) ||
        !rotate_checkpoints(progress.reached))
      return false;
    keeps_checkpoints = false;
    shared_->progress = progress;
    shared_->replay_request.apply_to(command.request);
    return true;
  };
}

bool CheckpointManager::is_checkpoint_due(const WaveformWindow& window, RunProgress progress) {
  // Reading the CPU time costs a system call, and it cannot advance faster than the wall clock.
  const auto now = std::chrono::steady_clock::now();
  if (now < next_poll_time_) return false;
  const std::chrono::duration<double> remaining{due_cpu_seconds_ - get_cpu_seconds()};
  next_poll_time_ = now + std::chrono::duration_cast<std::chrono::nanoseconds>(remaining);
  if (remaining.count() > 0) return false;
  if (window.from) return progress.reached <= *window.from;
  // If two checkpoints are a window length apart, the older one always precedes the window.
  return progress.reached - shared_->checkpoints[1].time > window.get_duration(progress.period);
}

bool CheckpointManager::rotate_checkpoints(Time time) {
  const double start_cpu_seconds = get_cpu_seconds();
  const pid_t pid = has_other_threads() ? -1 : fork_checkpoint();
  if (pid == 0) {
    // A replay may crash before it closes its waveform, so it forks a duplicate for a second attempt.
    pid_t duplicate_pid = 0;
    while (duplicate_pid == 0) duplicate_pid = fork_checkpoint();
    shared_->checkpoints = {Checkpoint{}, Checkpoint{std::max(duplicate_pid, 0), time}};
    return true;
  }
  if (pid > 0) {
    kill_and_reap(shared_->killed_pid);
    shared_->killed_pid = shared_->checkpoints[0].pid;
    shared_->checkpoints = {shared_->checkpoints[1], Checkpoint{pid, time}};
    if (shared_->killed_pid != 0) kill(shared_->killed_pid, SIGKILL);
  }
  const double now = get_cpu_seconds();
  due_cpu_seconds_ =
      now + std::max(min_interval_cpu_seconds, interval_per_fork_cost * (now - start_cpu_seconds));
  return false;
}

pid_t CheckpointManager::fork_checkpoint() {
  const FileOffsetSnapshot file_offsets;
  const BlockedSignal blocked_signal{resume_signal};
  const pid_t pid = ::fork();
  if (pid != 0) return pid;
  std::array<pollfd, 2> events{
      {{parent_death_pipe_[0], POLLIN, 0}, {blocked_signal.get_descriptor(), POLLIN, 0}}};
  while (poll(events.data(), events.size(), -1) <= 0) continue;
  if (events[0].revents != 0) _exit(0);
  blocked_signal.consume_signal();
  set_parent_death_signal(supervisor_);
  file_offsets.restore_offsets();
  return 0;
}

std::optional<Time> CheckpointManager::get_oldest_time() const {
  for (const Checkpoint& checkpoint : shared_->checkpoints) {
    if (checkpoint.pid != 0) return checkpoint.time;
  }
  return std::nullopt;
}

pid_t CheckpointManager::resume_checkpoint(const WaveformReplayRequest& replay_request) {
  pid_t resumed_pid = 0;
  for (std::size_t i = shared_->checkpoints.size(); i-- > 0;) {
    Checkpoint& checkpoint = shared_->checkpoints[i];
    if (resumed_pid == 0 && checkpoint.pid != 0 && checkpoint.time <= replay_request.from) {
      // A checkpoint that another process has killed is reaped here and skipped.
      const pid_t pid = std::exchange(checkpoint.pid, 0);
      if (waitpid(pid, nullptr, WNOHANG) == 0) resumed_pid = pid;
    }
    kill_and_reap(checkpoint.pid);
  }
  shared_->replay_request = replay_request;
  if (resumed_pid != 0) kill(resumed_pid, resume_signal);
  return resumed_pid;
}

}  // namespace playtest::detail
