#include "kernel/process_table.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "playtest/report.hpp"

namespace playtest::detail {

SchedulerState scheduler_state;

ProcessTable::ProcessTable() { scheduler_state = {}; }

ProcessTable::~ProcessTable() { terminate_all(); }

Job ProcessTable::start_process(Task task, std::string name, bool must_finish, SourceLocation location) {
  const std::coroutine_handle<> handle = task.release();
  if (!handle) return {};
  if (free_processes_.empty()) free_processes_.push_back(&processes_.emplace_back());
  Process& process = *free_processes_.back();
  free_processes_.pop_back();
  process.outermost_coroutine = process.innermost_coroutine = handle;
  process.name = std::move(name);
  process.must_finish = must_finish;
  process.wait_description = "its start";
  process.wait_target_name = nullptr;
  process.wait_location = location;
  process.last_clock = nullptr;
  unfinished_count_ += must_finish ? 1 : 0;
  wake_process({&process, process.wait_generation});
  return Job{process};
}

void ProcessTable::terminate_process(Process& process) {
  if (&process == scheduler_state.running_process) {
    running_process_ended_ = true;
    return;
  }
  ++process.wait_generation;
  ++process.generation;
  unfinished_count_ -= process.must_finish ? 1 : 0;
  std::exchange(process.outermost_coroutine, {}).destroy();
  for (const Waiter joiner : process.joiners) wake_process(joiner);
  process.joiners.clear();
  free_processes_.push_back(&process);
}

void ProcessTable::terminate_all() {
  scheduler_state.running_process = nullptr;
  // Reverse order, because a forked task may use its parent's local variables.
  for (std::size_t i = processes_.size(); i-- > 0;) {
    if (processes_[i].outermost_coroutine) terminate_process(processes_[i]);
  }
  scheduler_state.ready.clear();
}

void ProcessTable::run_ready_processes() {
  for (;;) {
    batch_.swap(scheduler_state.ready);
    for (const Waiter waiter : batch_) {
      if (!waiter.is_valid()) continue;
      ++scheduler_state.activation_id;
      scheduler_state.running_process = waiter.process;
      waiter.process->innermost_coroutine.resume();
      if (running_process_ended_) [[unlikely]] {
        terminate_running_process();
      }
    }
    scheduler_state.running_process = nullptr;
    batch_.clear();
    if (scheduler_state.ready.empty()) return;
    begin_batch();
  }
}

void ProcessTable::handle_task_return(const std::exception_ptr& error) {
  running_process_ended_ = true;
  error_ = error;
}

void ProcessTable::terminate_running_process() {
  running_process_ended_ = false;
  // step.running stays set, so that the failure can name the task.
  if (error_) std::rethrow_exception(std::exchange(error_, {}));
  terminate_process(*std::exchange(scheduler_state.running_process, nullptr));
}

const Process* ProcessTable::find_unfinished_process() const {
  const auto found = std::ranges::find_if(
      processes_, [](const Process& p) { return p.outermost_coroutine && p.must_finish; });
  return found == processes_.end() ? nullptr : &*found;
}

std::string ProcessTable::describe_waits() const {
  constexpr std::size_t max_rows = 40;
  std::string rows;
  std::size_t count = 0;
  for (const Process& process : processes_) {
    if (process.outermost_coroutine && ++count <= max_rows) rows += "\n  " + describe_wait(process);
  }
  return count > max_rows ? rows + fmt::format("\n  and {} more tasks", count - max_rows) : rows;
}

std::string describe_wait(const Process& process) {
  std::string text =
      fmt::format("{} {} {}", process.name,
                  &process == scheduler_state.running_process ? "is running, after" : "waits for",
                  process.wait_description);
  if (process.wait_target_name != nullptr && &process != scheduler_state.running_process)
    text += " " + *process.wait_target_name;
  const SourceLocation location = process.wait_location;
  return location.line() == 0 ? text
                              : fmt::format("{}  ({}:{})", text, get_source_path(location), location.line());
}

void add_waiter(std::vector<Waiter>& waiters, Waiter waiter) {
  if (waiters.size() == waiters.capacity()) {
    std::erase_if(waiters, [](Waiter old) { return !old.is_valid(); });
    waiters.reserve(2 * waiters.size());
  }
  waiters.push_back(waiter);
}

void TimerQueue::add_timer(std::uint64_t due, Waiter waiter) {
  if (heap_.size() == heap_.capacity()) [[unlikely]] {
    // Cancelled timeouts would otherwise accumulate.
    std::erase_if(heap_, [](const Timer& entry) { return !entry.waiter.is_valid(); });
    std::make_heap(heap_.begin(), heap_.end());
    heap_.reserve(2 * heap_.size());
  }
  heap_.push_back({due, waiter});
  std::push_heap(heap_.begin(), heap_.end());
  next_due_ = heap_.front().due;
}

void TimerQueue::wake_due_waiters() {
  const std::uint64_t due = next_due_;
  while (next_due_ == due) {
    wake_process(heap_.front().waiter);
    std::pop_heap(heap_.begin(), heap_.end());
    heap_.pop_back();
    next_due_ = heap_.empty() ? never : heap_.front().due;
  }
}

namespace {
#ifdef __SANITIZE_ADDRESS__
constexpr std::size_t size_classes = 0;
#else
constexpr std::size_t size_classes = 64;
#endif
constexpr std::size_t size_class_bytes = 64;

struct FreeFrame {
  FreeFrame* next;
};
std::array<FreeFrame*, size_classes + 1> free_frames{};
}  // namespace

void* PooledFrame::operator new(std::size_t size) {  // NOLINT(misc-new-delete-overloads)
  const std::size_t size_class = (size + size_class_bytes - 1) / size_class_bytes;
  FreeFrame*& head = free_frames[size_class > size_classes ? 0 : size_class];  // List 0 stays empty.
  void* frame =
      head == nullptr ? ::operator new(size_class * size_class_bytes) : std::exchange(head, head->next);
  scheduler_state.newest_frame = frame;
  return frame;
}

void PooledFrame::operator delete(void* frame, std::size_t size) {
  const std::size_t size_class = (size + size_class_bytes - 1) / size_class_bytes;
  if (size_class > size_classes) return ::operator delete(frame);
  free_frames[size_class] = new (frame) FreeFrame{free_frames[size_class]};
}

}  // namespace playtest::detail
