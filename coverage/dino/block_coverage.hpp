// Covergroups for the stimulus of Dino's blocks.
#pragma once

#include "playtest/coverage.hpp"
#include "sequences/dino/block_sequences.hpp"

namespace dino {

struct LfsrCoverage : Covergroup<LfsrCycle> {
  LfsrCoverage(Component& parent, AnalysisPort<LfsrCycle>& cycles) : Covergroup{parent, "lfsr", cycles} {
    cross("command", {point("load", &LfsrCycle::load), point("draw", &LfsrCycle::draw)});
    point("seed", [](const LfsrCycle& c) { return c.load ? c.seed & 0x7FF : -1; },
          {{"zero", 0}, {"one", 1}, {"other", 2, 0x7FE}, {"ones", 0x7FF}});
  }
};

struct ModuloCoverage : Covergroup<Division> {
  ModuloCoverage(Component& parent, AnalysisPort<Division>& divisions)
      : Covergroup{parent, "modulo", divisions} {
    using Item = const Division&;
    point("divisor", &Division::divisor,
          {{"one", 1}, {"small", 2, 511}, {"ten_bits", 512, 1022}, {"largest", 1023}});
    point("quotient", [](Item d) { return d.dividend / d.divisor; },
          {{"zero", 0}, {"some", 1, 1023}, {"eleven_bits", 1024, 2047}});
    event("exact", [](Item d) { return d.divisor > 1 && d.dividend % d.divisor == 0; });
    event("max_remainder", [](Item d) { return d.divisor > 1 && (d.dividend + 1) % d.divisor == 0; });
    point("idle_cycles", &Division::idle_cycles, {{"back_to_back", 0}, {"isolated", 5, 100}});
  }
};

struct CollisionCoverage : Covergroup<CollisionCase> {
  CollisionCoverage(Component& parent, AnalysisPort<CollisionCase>& cases)
      : Covergroup{parent, "collision", cases} {
    using Item = const CollisionCase&;
    const auto& shape = point("shape", [](Item e) { return 3 * int(e.obstacle.kind) + e.obstacle.count; },
                              {{"small", 1},
                               {"two_small", 2},
                               {"three_small", 3},
                               {"large", 4},
                               {"two_large", 5},
                               {"three_large", 6},
                               {"bird", 7}});
    cross("outcome",
          {shape, point("ducking", &CollisionCase::ducking), point("hit", &CollisionCase::is_hit)});
    event("absent_but_overlapping",
          [](Item e) { return !e.present && has_collision(e.dino_y, e.ducking, e.obstacle); });
  }
};

struct ScoreCoverage : Covergroup<Score> {
  explicit ScoreCoverage(Component& parent) : Covergroup{parent, "score"} {
    point("points", &Score::get_points,
          {transition("ten", {9, 10}), transition("hundred", {99, 100}), transition("thousand", {999, 1000}),
           transition("ten_thousand", {9999, 10'000}), transition("last", {max_points - 1, max_points})});
    event("saturated",
          [](const Score& score) { return score.distance > 40LL * subpixels_per_pixel * (max_points + 1); });
    point("blinking", &Score::is_blinking);
  }
};

struct SlotCoverage : Covergroup<SpriteSlot> {
  explicit SlotCoverage(Component& parent) : Covergroup{parent, "painter"} {
    enum class ClipRegion : std::uint8_t { before, crosses_start, inside, crosses_end, beyond };
    static constexpr auto get_clip_region = [](int start, int length, int limit) {
      if (start + length <= 0) return ClipRegion::before;
      if (start >= limit) return ClipRegion::beyond;
      return start < 0 ? ClipRegion::crosses_start
                       : (start + length > limit ? ClipRegion::crosses_end : ClipRegion::inside);
    };
    cross("clipping",
          {point("x", [](const SpriteSlot& s) { return get_clip_region(s.x, s.width, field_width); }),
           point("y", [](const SpriteSlot& s) { return get_clip_region(s.y, s.height, field_height); })});
    event("empty", [](const SpriteSlot& s) { return s.width * s.height == 0; });
  }
};

}  // namespace dino
