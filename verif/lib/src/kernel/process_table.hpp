// Starts, resumes and terminates the processes of one run.
#pragma once

#include <deque>

#include "playtest/task.hpp"

namespace playtest::detail {

class ProcessTable {
 public:
  ProcessTable();
  ProcessTable(const ProcessTable&) = delete;
  ProcessTable& operator=(const ProcessTable&) = delete;
  ~ProcessTable();

  Job start_process(Task task, std::string name, bool must_finish, SourceLocation location);
  void terminate_process(Process& process);
  void terminate_all();

  /// Resumes all ready processes, including those that become ready meanwhile. Rethrows a task's exception.
  void run_ready_processes();
  void handle_task_return(const std::exception_ptr& error);

  /// Returns the first running process that must finish before the test ends, or null.
  [[nodiscard]] const Process* find_unfinished_process() const;
  [[nodiscard]] std::size_t get_unfinished_count() const { return unfinished_count_; }
  /// Returns one line per process with what it waits for. Each line starts with a newline.
  [[nodiscard]] std::string describe_waits() const;

 private:
  void terminate_running_process();

  std::deque<Process> processes_;
  std::vector<Process*> free_processes_;
  std::vector<Waiter> batch_;
  std::size_t unfinished_count_ = 0;
  bool running_process_ended_ = false;
  std::exception_ptr error_;
};

/// Starts a new batch of activations, whose port writes override those of earlier batches.
inline void begin_batch() { scheduler_state.batch_start_id = ++scheduler_state.activation_id; }

std::string describe_wait(const Process& process);

}  // namespace playtest::detail
