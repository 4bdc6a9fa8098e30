// A sequencer that returns each response to the task that sent the request.
#pragma once

#include <memory>
#include <playtest/sequence.hpp>

namespace playtest::detail {

/// The driver calls `start_request` instead of `try_next`, and later `complete_request`. Requests with the
/// same `id` complete in order.
template <class Request, class Response = Request>
class RequestSequencer : public Sequencer<Request> {
 public:
  using Sequencer<Request>::Sequencer;

  /// Sends `request`, and returns its response. Returns nothing if a reset or a replay discards the request.
  TaskOf<std::optional<Response>> execute(Request request,
                                          SourceLocation location = SourceLocation::current()) {
    const auto call = std::make_shared<Call>();
    co_await this->run(yield_request(std::move(request), call), 1, location);
    while (call->is_pending) co_await completed_.wait(location);
    co_return std::move(call->response);
  }
  /// Waits for the responses to all requests that have started so far.
  Task wait_for_responses(SourceLocation location = SourceLocation::current()) {
    const std::uint64_t last_index = started_count_;
    while (!pending_.empty() && pending_.front().index <= last_index) co_await completed_.wait(location);
  }

  /// Returns the next request, or null. Sets `timing` to the request's own random stream.
  const Request* start_request(Random& timing) {
    const Request* request = this->try_next();
    if (request == nullptr) return nullptr;
    timing = this->item_random();
    if (next_call_) next_call_->is_pending = true;
    pending_.push_back({++started_count_, 0, std::exchange(next_call_, nullptr)});
    if constexpr (requires { request->id; }) pending_.back().id = request->id;
    return request;
  }
  /// Completes the oldest request with `id`. Ignores a response that another driver's request caused.
  void complete_request(const Response& response, std::uint64_t id = 0) {
    const auto entry = std::ranges::find(pending_, id, &PendingRequest::id);
    if (entry == pending_.end()) return;
    if (entry->call) *entry->call = {response, false};
    pending_.erase(entry);
    completed_.notify();
  }
  [[nodiscard]] std::size_t get_pending_count() const { return pending_.size(); }

  void reset_phase() override {
    for (const PendingRequest& entry : pending_) {
      if (entry.call) entry.call->is_pending = false;
    }
    pending_.clear();
    completed_.notify();
  }

 private:
  // It is shared, because the calling task may be cancelled while its request is pending.
  struct Call {
    std::optional<Response> response;
    bool is_pending = false;
  };
  struct PendingRequest {
    std::uint64_t index;
    std::uint64_t id;
    std::shared_ptr<Call> call;
  };

  Sequence<Request> yield_request(Request request, std::shared_ptr<Call> call) {
    next_call_ = call;
    co_yield request;
    if (next_call_ == call) next_call_ = nullptr;  // The request was never driven.
  }

  std::vector<PendingRequest> pending_;
  std::shared_ptr<Call> next_call_;
  std::uint64_t started_count_ = 0;
  Event completed_{"a bus response"};
};

}  // namespace playtest::detail
