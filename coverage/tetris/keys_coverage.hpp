// Functional coverage of the keys block.
#pragma once

#include <playtest/coverage.hpp>

namespace tetris {

/// The state of the key's previous request when a new press arrives.
enum class PressArrival : std::uint8_t { nothing_pending, previous_pending, previous_being_taken };

struct KeyEvent {
  int key;
  PressArrival arrival;
};

struct KeysCoverage : playtest::Covergroup<KeyEvent> {
  explicit KeysCoverage(Component& parent) : Covergroup{parent, "keys"} {
    cross("presses", {point("key", &KeyEvent::key,
                            {{"rotate", 0}, {"left", 1}, {"right", 2}, {"down", 3}, {"start", 4}}),
                      point("arrival", &KeyEvent::arrival)});
  }
};

}  // namespace tetris
