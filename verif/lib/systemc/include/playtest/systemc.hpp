// Co-simulation of SystemC modules in a testbench, with the two schedulers synchronized.
#pragma once

#include <systemc>

#include "playtest/component.hpp"

namespace playtest {

/// Runs a new SystemC simulation in lockstep with the testbench. A SystemC error report, or `sc_stop` before
/// the end of the test, fails the test.
class SystemC : public Component {
 public:
  /// Creates the simulation context. Construct exactly one for each testbench, before any SystemC object.
  explicit SystemC(Component& parent, SourceLocation location = SourceLocation::current());

  /// Runs `function` as a new SystemC thread, which may call `wait`, and completes when it returns. Await it
  /// from a task. The thread continues if that task is cancelled.
  Task call(std::function<void()> function);
  /// Runs `task`, and blocks until it completes. Call it from a SystemC thread.
  void await(Task task);

  /// Advances SystemC whenever it has pending activity. The time resolution must be 1 ps.
  Task run_phase() override;

 private:
  void post_action(std::function<void()> action);
  Task wait_for_action();
  void advance_to_current_time();
  Task run_and_notify(Task task, sc_core::sc_event& done);

  std::vector<std::function<void()>> pending_actions_;  // Run once SystemC has reached `now()`.
  Event action_posted_{"a pending SystemC action"};
};

}  // namespace playtest
