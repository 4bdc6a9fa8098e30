// Functional coverage of the CORDIC block.
#pragma once

#include <playtest/clock.hpp>
#include <playtest/coverage.hpp>

#include "models/transform/cordic.hpp"

namespace transform {

/// Crosses each region of the circle with back-to-back and delayed arrival.
class AngleCoverage : public playtest::Covergroup<Angle> {
 public:
  AngleCoverage(Component& parent, const playtest::Clock& clock, playtest::AnalysisPort<Angle>& angles)
      : Covergroup{parent, "angles", angles} {
    constexpr Angle quarter = max_angle / 2;  // The widest angle that is not folded.
    auto& region = point("region", std::identity{},
                         {{"minus_pi", -max_angle},
                          {"third_quadrant", -max_angle + 1, -quarter - 2},
                          {"first_folded_below", -quarter - 1},
                          {"last_unfolded_below", -quarter},
                          {"fourth_quadrant", -quarter + 1, -1},
                          {"zero", 0},
                          {"first_quadrant", 1, quarter - 1},
                          {"last_unfolded_above", quarter},
                          {"first_folded_above", quarter + 1},
                          {"second_quadrant", quarter + 2, max_angle - 1},
                          {"pi", max_angle}});
    auto& waited = point("waited", [this, &clock](Angle) { return clock.cycle() != last_cycle_ + 1; });
    cross("region_and_wait", {region, waited});
    angles.connect([this, &clock](Angle) { last_cycle_ = clock.cycle(); });
  }

 private:
  std::uint64_t last_cycle_ = 0;
};

}  // namespace transform
