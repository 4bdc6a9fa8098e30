// Detects an inverted clock input, which monitors that sample once per cycle cannot see.
#pragma once

#include <playtest/clock.hpp>

namespace benches {

/// Waits for the next change of `output`, and checks that a rising edge of `clock` launched it.
inline playtest::Task check_launch_edge(playtest::Clock& clock, playtest::BitPortRef output) {
  co_await playtest::settled();
  const bool level = static_cast<bool>(output);
  co_await playtest::when([output, level] { return static_cast<bool>(output) != level; });
  const playtest::Time change_time = playtest::now();
  co_await clock.edge();
  const playtest::Time setup_time = playtest::now() - change_time;
  clock.check(setup_time >= clock.period(), "{} changed {} before a rising edge, expected a whole period",
              output.get_port().get_port_name(), setup_time);
}

}  // namespace benches
