#include <playtest/analysis.hpp>

struct ErrorMonitor : Component {
  AnalysisPort<std::uint64_t> seen{*this, "seen"};

  ErrorMonitor(Component& parent, Clock& clock, const Output<bool>& error) : Component{parent, "errors"} {
    clock.each_edge(error, [this, &clock] { seen.write(clock.cycle()); });
    seen.connect([this](std::uint64_t cycle) { log("error in cycle {}", cycle); });
  }
};
