#include <playtest/coverage.hpp>

struct Command {
  bool is_write;
  int length;
};

struct CommandCoverage : Covergroup<Command> {
  CommandCoverage(Component& parent, AnalysisPort<Command>& commands)
      : Covergroup{parent, "commands", commands} {
    auto& direction = point("direction", &Command::is_write);
    auto& length = point("length", &Command::length, each_value(1, 4) + split(5, 64, 4));
    point("turnaround", &Command::is_write, {transition("write_then_read", {true, false})});
    cross("direction_by_length", {direction, length});
  }
};
