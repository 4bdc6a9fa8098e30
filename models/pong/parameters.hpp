#pragma once

#include "models/pong/knob.hpp"

namespace pong {

/// The top level's parameters, with their specified defaults.
struct GameParameters {
  KnobRange knob{};
  int winning_score = 11;
  int ticks_per_frame = 1;
};

}  // namespace pong
