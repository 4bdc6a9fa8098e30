#include "agents/agent.hpp"

namespace playtest {

ProtocolMonitor::ProtocolMonitor(Component& parent, std::string name, Clock& clock, const AgentConfig& config,
                                 std::uint64_t default_timeout_cycles, SourceLocation location)
    : Component{parent, std::move(name), location},
      timeout_cycles_{config.timeout_cycles != 0 ? config.timeout_cycles : default_timeout_cycles},
      clock_{clock},
      checks_reset_{config.checks_reset} {
  if (config.has_coverage)
    coverage_ = std::make_unique<Covergroup<CoverageSample>>(*this, get_bus_name(), location);
  clock.add_agent_callback(&is_watching_reset_, [this] { check_reset_state(); });
}

void ProtocolMonitor::require_low_in_reset(std::vector<Pin> pins, const char* rule) {
  if (checks_reset_) reset_pins_ = std::move(pins);
  reset_rule_ = rule;
}

void ProtocolMonitor::add_coverpoint(std::size_t index, const char* name, const Bins& bins,
                                     bool is_applicable, SourceLocation location) {
  if (coverage_ && is_applicable)
    coverage_->point(name, [index](const CoverageSample& sample) { return sample[index]; }, bins, location);
}

void ProtocolMonitor::reset_phase() {
  discard_transactions();
  is_watching_reset_ = true;
  reset_start_cycle_ = clock_.cycle();
  reset_asserted_.notify();
}

// Callbacks skip the edges in reset, so this task samples them.
Task ProtocolMonitor::run_phase() {
  for (;;) {
    while (is_watching_reset_) {
      co_await clock_.edge(get_location());
      pin_active_in_reset_ = nullptr;
      for (const Pin& pin : reset_pins_) {
        if (pin.get() != 0) pin_active_in_reset_ = &pin;
      }
    }
    co_await reset_asserted_.wait(get_location());
  }
}

// Runs at the first edge after a reset. Only the last edge in reset is judged, and only after enough edges
// for a synchronous reset to pass through a synchronizer.
void ProtocolMonitor::check_reset_state() {
  constexpr std::uint64_t min_reset_cycles = 4;
  is_watching_reset_ = false;
  if (clock_.cycle() - reset_start_cycle_ > min_reset_cycles && pin_active_in_reset_ != nullptr)
    report_violation("{} is asserted during reset ({})", pin_active_in_reset_->get_name(), reset_rule_);
}

namespace {

template <class T>
std::vector<T*> find_components(Component& root) {
  std::vector<T*> matches;
  for (Component* component : root.get_subtree()) {
    if (auto* match = dynamic_cast<T*>(component)) matches.push_back(match);
  }
  return matches;
}

Task apply_resets(const std::vector<Reset*>& resets) {
  constexpr std::uint64_t reset_cycles = 16;
  for (Reset* reset : resets) reset->hold();
  for (const Reset* reset : resets) {
    for (Clock* clock : reset->get_clocks()) co_await clock->cycles(reset_cycles);
  }
  std::vector<Task> releases;
  for (Reset* reset : resets) releases.push_back(reset->pulse(1));
  Task all_released = join(std::move(releases));
  co_await all_released;
}

}  // namespace

void allow_incomplete_transactions(Component& bench) {
  for (ProtocolMonitor* monitor : find_components<ProtocolMonitor>(bench)) monitor->allow_incomplete();
}

Task test_protocols(Component& bench, std::uint64_t cycle_count) {
  const auto monitors = find_components<ProtocolMonitor>(bench);
  const auto agents = find_components<TrafficAgent>(bench);
  const auto resets = find_components<Reset>(bench);
  if (monitors.empty()) refuse("test_protocols found no bus agent in the testbench");
  Clock* slowest_clock = &monitors.front()->get_clock();
  // A bus on a clock that has no Reset would see a reset during traffic as a protocol violation.
  bool can_reset_during_traffic = true;
  for (Reset* reset : resets) reset->hold();
  allow_incomplete_transactions(bench);
  for (const ProtocolMonitor* monitor : monitors) {
    can_reset_during_traffic &= monitor->get_clock().is_in_reset();
    if (monitor->get_clock().period() > slowest_clock->period()) slowest_clock = &monitor->get_clock();
  }
  co_await apply_resets(resets);

  constexpr int full_phase_count = 3;
  constexpr int interrupted_phase_count = 6;
  for (int phase = can_reset_during_traffic ? -interrupted_phase_count : 0; phase < full_phase_count;
       ++phase) {
    std::vector<Job> jobs;
    for (TrafficAgent* agent : agents) {
      agent->randomize_timing(phase != 0);
      jobs.push_back(background(agent->generate_traffic(), "random traffic"));
    }
    const std::uint64_t duration = phase < 0 ? bench.random.range(20, 200) : cycle_count;
    co_await slowest_clock->cycles(duration);
    // A response may depend on the traffic of another bus, so the agents stop one at a time.
    for (std::size_t index = 0; index < agents.size() && phase == full_phase_count - 1; ++index) {
      if (!agents[index]->is_awaiting_response()) continue;
      jobs[index].cancel();
      while (agents[index]->is_awaiting_response()) co_await slowest_clock->edge();
    }
    for (const Job& job : jobs) job.cancel();
    if (phase < 0) co_await apply_resets(resets);
  }
  for (const ProtocolMonitor* monitor : monitors) {
    metric(monitor->get_bus_name() + ".transactions", static_cast<double>(monitor->get_transaction_count()));
    ++detail::scheduler_state.check_count;
  }
}

}  // namespace playtest
