// Rolling checkpoints: suspended forks of a run. One is resumed to replay the end of the run with tracing on.
#pragma once

#include <sys/types.h>

#include <array>
#include <chrono>

#include "run_command.hpp"

namespace playtest::detail {

/// The fields of a run's `RunRequest` that a waveform replay overrides.
struct WaveformReplayRequest {
  Time from;
  std::optional<Time> to;
  Time stop;
  double wall_seconds = 0;

  void apply_to(RunRequest& request) const;
};

/// Owns the checkpoints of one run. The supervisor constructs it before forking the run, and must be a
/// subreaper so that it inherits them. They exit when this object is destroyed or the supervisor dies.
class CheckpointManager {
 public:
  CheckpointManager();
  CheckpointManager(const CheckpointManager&) = delete;
  CheckpointManager& operator=(const CheckpointManager&) = delete;
  ~CheckpointManager();

  /// Called in the run's process. Publishes the run's progress and, if `keeps_checkpoints`, forks checkpoints
  /// that cover the waveform window of `command`.
  void attach_to_run(RunCommand& command, bool keeps_checkpoints);

  /// Returns the run's last published progress. The supervisor calls it after the run's process has exited.
  [[nodiscard]] RunProgress get_progress() const { return shared_->progress; }
  /// Returns the simulated time of the oldest checkpoint, if there is one.
  [[nodiscard]] std::optional<Time> get_oldest_time() const;
  /// Resumes the newest checkpoint at or before `replay_request.from`, and kills the others. Returns its
  /// process ID, or 0 if there is none.
  pid_t resume_checkpoint(const WaveformReplayRequest& replay_request);

 private:
  struct Checkpoint {
    pid_t pid = 0;
    Time time;
  };
  struct SharedState {
    RunProgress progress;
    std::array<Checkpoint, 2> checkpoints;  // Oldest first.
    pid_t killed_pid = 0;                   // Reaped at the next rotation, so that the run does not block.
    WaveformReplayRequest replay_request;
  };

  bool is_checkpoint_due(const WaveformWindow& window, RunProgress progress);
  /// Forks a checkpoint at `time` and kills the oldest. Returns true only in a resumed checkpoint.
  bool rotate_checkpoints(Time time);
  /// Returns the checkpoint's process ID, 0 in the checkpoint once it is resumed, or -1 if `fork` fails.
  pid_t fork_checkpoint();

  SharedState* shared_;
  pid_t supervisor_;
  std::array<int, 2> parent_death_pipe_{};  // Only the supervisor holds the write end.
  std::chrono::steady_clock::time_point next_poll_time_;
  double due_cpu_seconds_ = 0;
};

}  // namespace playtest::detail
