#include "playtest/task.hpp"

#include <utility>

#include "kernel/scheduler.hpp"

namespace playtest {

using detail::get_scheduler;

namespace detail {

void handle_process_return(const std::exception_ptr& error) {
  get_scheduler().get_processes().handle_task_return(error);
}

void wake_after(Time span, Waiter waiter) { get_scheduler().wake_after(span, waiter); }

void wake_when(const std::function<bool()>& condition, Waiter waiter) {
  get_scheduler().wake_when(condition, waiter);
}

void report_miscompiled_coroutine(SourceLocation location) {
  refuse(
      {"g++ before 12.3 miscompiles co_await in the condition of an if, while or switch, in a coroutine that "
       "has no local variable: put the result in a variable first",
       location});
}

void report_timeout(Time limit, SourceLocation location) { fail({"not done within {}", location}, limit); }

}  // namespace detail

namespace {

/// Runs child tasks, and cancels them on destruction.
class ChildJobs {
 public:
  ChildJobs(std::vector<Task> tasks, SourceLocation location) {
    const std::string& parent = detail::scheduler_state.running_process->name;
    for (Task& task : tasks) {
      jobs.push_back(background(std::move(task), parent + "/" + std::to_string(jobs.size()), location));
    }
  }
  ChildJobs(const ChildJobs&) = delete;
  ChildJobs& operator=(const ChildJobs&) = delete;
  ~ChildJobs() {
    for (const Job& job : jobs) job.cancel();
  }

  std::vector<Job> jobs;
};

}  // namespace

void Job::cancel() const {
  if (!done()) get_scheduler().get_processes().terminate_process(*process_);
}

Job fork(Task task, std::string name, SourceLocation location) {
  return get_scheduler().get_processes().start_process(std::move(task), std::move(name), true, location);
}

Job background(Task task, std::string name, SourceLocation location) {
  return get_scheduler().get_processes().start_process(std::move(task), std::move(name), false, location);
}

Task join(std::vector<Task> tasks, SourceLocation location) {
  const ChildJobs children{std::move(tasks), location};
  for (const Job& job : children.jobs) co_await job.join(location);
}

TaskOf<std::size_t> race(std::vector<Task> tasks, SourceLocation location) {
  if (tasks.empty()) refuse({"race() requires at least one task", location});
  const ChildJobs children{std::move(tasks), location};
  const auto join_any = [&children](detail::Waiter waiter) {
    for (const Job& job : children.jobs) job.process_->joiners.push_back(waiter);
  };
  for (;;) {
    for (std::size_t i = 0; i < children.jobs.size(); ++i) {
      if (children.jobs[i].done()) co_return i;
    }
    co_await WaitAwaitable{false, "the first of its tasks", nullptr, location, join_any};
  }
}

}  // namespace playtest
