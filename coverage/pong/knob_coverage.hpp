// Covergroups for the knob's reader and converter.
#pragma once

#include <playtest/coverage.hpp>

#include "sequences/pong/knob_sequences.hpp"

namespace pong {

/// Construct it after connecting `filter` to the same XADC.
class ReaderCoverage : public playtest::Covergroup<playtest::DrpAccess> {
 public:
  ReaderCoverage(Component& parent, playtest::Xadc& xadc, const KnobFilter& filter)
      : Covergroup{parent, "reader", xadc.drp.seen} {
    using playtest::DrpAccess;
    point("latency", &DrpAccess::latency, {{"1", 1}, {"2", 2}, {"short", 3, 8}, {"long", 9, 100}});
    point("code", [](const DrpAccess& read) { return read.data >> 4; },
          {{"zero", 0}, {"between", 1, 4094}, {"full", 4095}});
    point("deviation", [&filter](const DrpAccess&) { return filter.get_deviation(); },
          {{"far_down", -4095, -6},
           {"just_down", -5},
           {"held_down", -4},
           {"none", 0},
           {"held_up", 4},
           {"just_up", 5},
           {"far_up", 6, 4095}});
  }
};

class ConverterCoverage : public playtest::Covergroup<KnobReading> {
 public:
  ConverterCoverage(Component& parent, playtest::AnalysisPort<KnobReading>& readings)
      : Covergroup{parent, "converter", readings} {
    auto& region = point("region", get_code_region);
    auto& span = point("span", [](const KnobReading& reading) { return reading.range.span; },
                       {{"one_degree", 1}, {"narrow", 2, 59}, {"wide", 60, 299}, {"whole_turn", 300}});
    cross("region_and_span", {region, span});
  }

 private:
  enum class CodeRegion : std::uint8_t { below, low_stop, between, high_stop, above };

  static CodeRegion get_code_region(const KnobReading& reading) {
    const auto [range, code] = reading;
    if (code <= range.get_min_code())
      return code < range.get_min_code() ? CodeRegion::below : CodeRegion::low_stop;
    if (code >= range.get_max_code())
      return code > range.get_max_code() ? CodeRegion::above : CodeRegion::high_stop;
    return CodeRegion::between;
  }
};

}  // namespace pong
