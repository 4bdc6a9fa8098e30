// Angles for the CORDIC block.
#pragma once

#include <playtest/sequence.hpp>

#include "models/transform/cordic.hpp"

namespace transform {

inline playtest::Sequence<Angle> random_angles(int count) {
  playtest::Random random{"random_angles"};
  while (count-- > 0) co_yield random.range(-max_angle, max_angle);
}

/// Generates each multiple of pi/2, and the angles within 2 LSBs of it.
inline playtest::Sequence<Angle> generate_quadrant_edges() {
  for (int axis = -2; axis <= 2; ++axis) {
    for (int offset = -2; offset <= 2; ++offset) {
      const Angle angle = (axis * max_angle / 2) + offset;
      if (std::abs(angle) <= max_angle) co_yield angle;
    }
  }
}

inline playtest::Sequence<Angle> generate_all_angles() {
  for (Angle angle = -max_angle; angle <= max_angle; ++angle) co_yield angle;
}

}  // namespace transform
