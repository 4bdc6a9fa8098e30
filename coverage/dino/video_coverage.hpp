// The covergroup for the frames that are checked at the video pins.
#pragma once

#include "playtest/coverage.hpp"
#include "sequences/dino/full_game_sequences.hpp"

namespace dino {

struct VideoCoverage : Covergroup<VisualFeature> {
  explicit VideoCoverage(Component& parent) : Covergroup{parent, "pins"} {
    point("feature", [](VisualFeature feature) { return feature; });
  }
};

}  // namespace dino
