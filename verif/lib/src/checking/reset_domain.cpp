// Decides which resets flush a scoreboard.
#include <algorithm>

#include "playtest/clock.hpp"
#include "playtest/scoreboard.hpp"
#include "run/run_state.hpp"

namespace playtest {

namespace {

/// Returns the resets that are children of `component` or of one of its ancestors.
std::vector<const Reset*> find_enclosing_resets(const Component& component) {
  std::vector<const Reset*> resets;
  for (Component* scope = component.parent(); scope != nullptr; scope = scope->parent()) {
    for (const Component* member : scope->get_subtree()) {
      const auto* reset = dynamic_cast<const Reset*>(member);
      if (reset != nullptr && reset->parent() == scope) resets.push_back(reset);
    }
  }
  return resets;
}

bool is_reset_of_clock(const Reset& reset, const Clock* clock) {
  return std::ranges::count(reset.get_clocks(), clock) != 0;
}

/// Returns whether asserting `reset` completes the reset of the domain of one of `clocks`. If a domain has
/// several resets, it is unknown which of them affect the compared items, so all must be asserted.
bool is_domain_reset(const Reset& reset, const std::vector<const Reset*>& resets,
                     const std::vector<const Clock*>& clocks) {
  bool is_domain_known = false;
  for (const Clock* clock : clocks) {
    std::vector<const Reset*> clock_resets = resets;
    std::erase_if(clock_resets, [clock](const Reset* other) { return !is_reset_of_clock(*other, clock); });
    // A virtual or DUT-generated clock with no reset of its own may belong to any domain.
    is_domain_known |= clock->is_driving_port() || !clock_resets.empty();
    if (is_reset_of_clock(reset, clock) && std::ranges::all_of(clock_resets, &Reset::is_asserted))
      return true;
  }
  return !is_domain_known && std::ranges::all_of(resets, &Reset::is_asserted);
}

}  // namespace

bool ResettableScoreboard::is_reset_by(const Reset& reset) const {
  const bool is_flushed = flushing_resets_.empty()
                              ? is_domain_reset(reset, find_enclosing_resets(*this), domain_clocks_)
                              : std::ranges::count(flushing_resets_, &reset) != 0;
  if (is_flushed) {
    reset_note_.clear();
  } else if (outstanding() != 0) {
    reset_note_ =
        fmt::format("\n  note  {} was asserted at {} and did not flush this scoreboard (see flush_on)",
                    reset.path(), to_string(now()));
  }
  return is_flushed;
}

void ResettableScoreboard::add_domain_clock(const Clock* clock) {
  if (clock != nullptr && std::ranges::count(domain_clocks_, clock) == 0) domain_clocks_.push_back(clock);
}

void ResettableScoreboard::check_not_overdue(Time waiting_since, const Fields& item,
                                             std::uint64_t min_timeout_cycles) const {
  const Time timeout = detail::get_drain_timeout(min_timeout_cycles);
  if (now() - waiting_since <= timeout) return;
  fail({"an item was overdue at a reset ({} outstanding)\n"
        "  expected {}\n"
        "  waited   {}, and the drain timeout is {} (drain_limit raises it)",
        get_location()},
       outstanding(), describe(item), now() - waiting_since, timeout);
}

}  // namespace playtest
