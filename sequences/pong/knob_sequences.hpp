// Stimulus for the knob's reader and converter.
#pragma once

#include "agents/xadc.hpp"
#include "models/pong/knob.hpp"

namespace pong {

/// Yields `count` conversions, in segments of 1 to 24 in which the code is constant or ramps. A segment may
/// start with a jump to a random code.
inline playtest::Sequence<playtest::Conversion> generate_knob_motion(int count) {
  playtest::Random random{"fidgeting"};
  int code = 0;
  while (count > 0) {
    if (random.chance(playtest::percent(30))) {
      code = random.pick({random.range(0, 4095), random.corner(0, 4095)});
    }
    const int speed = random.range(-3, 3);
    for (int remaining = random.range(1, 24); remaining > 0 && count > 0; --remaining, --count) {
      code = std::clamp(code + speed, 0, 4095);
      co_yield {code};
    }
  }
}

struct KnobReading {
  KnobRange range;
  int code = 0;
};

inline playtest::Sequence<KnobReading> generate_all_codes(KnobRange range) {
  playtest::Cyclic<int> codes{"every_code", 0, 4095};
  for (int count = 0; count < 4096; ++count) co_yield {range, codes.next()};
}

inline KnobRange make_random_range(playtest::Random& random) {
  const int span = random.range(1, 300);
  return {random.range(0, 300 - span), span};
}

/// For each of `ranges` random ranges, yields the codes around both end stops and one code between them.
inline playtest::Sequence<KnobReading> generate_end_stop_readings(int ranges) {
  playtest::Random random{"stops"};
  while (ranges-- > 0) {
    const KnobRange range = make_random_range(random);
    for (const int offset : {-1, 0, 1}) {
      co_yield {range, range.get_min_code() + offset};
      co_yield {range, range.get_max_code() + offset};
    }
    co_yield {range, random.range(range.get_min_code(), range.get_max_code())};
  }
}

}  // namespace pong
