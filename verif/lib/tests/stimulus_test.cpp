#include <algorithm>
#include <playtest/constraints.hpp>

#include "support.hpp"

namespace playtest::testing {
namespace {

TEST(Random, CoversRangeWithinBounds) {
  Random random = Random::from_key(1);
  for (int round = 0; round < 100; ++round) {
    const auto low = random.corner(INT64_MIN, INT64_MAX - 9);
    std::set<std::int64_t> seen;
    for (int i = 0; i < 300; ++i) seen.insert(random.range(low, low + 9));
    EXPECT_EQ(seen.size(), 10U);
    EXPECT_EQ(*seen.begin(), low);
  }
  EXPECT_NE(random.any<std::uint64_t>(), random.any<std::uint64_t>());
  EXPECT_THROW(random.range(1, 0), std::runtime_error);
}

TEST(Random, FollowsWeightsAndProbabilities) {
  Random random = Random::from_key(2);
  std::array<int, 3> counts{};
  int hit_count = 0;
  for (int i = 0; i < 40'000; ++i) {
    ++counts[random.weighted<int>({{0, 1}, {1, 0}, {2, 3}})];
    hit_count += random.chance(percent(10)) ? 1 : 0;
  }
  EXPECT_NEAR(counts[0], 10'000, 400);
  EXPECT_EQ(counts[1], 0);
  EXPECT_NEAR(hit_count, 4'000, 300);
}

TEST(Random, DrawsBoundsZeroAndPowersOfTwoAsCorners) {
  Random random = Random::from_key(3);
  std::set<int> seen;
  for (int i = 0; i < 5'000; ++i) seen.insert(random.corner(-1000, 1000));
  for (const int corner : {-1000, -999, -512, -1, 0, 255, 256, 1000})
    EXPECT_TRUE(seen.contains(corner)) << corner;
  for (const int other : {-1001, 100, 1001}) EXPECT_FALSE(seen.contains(other)) << other;
}

TEST(Random, DrawsEachCyclicValueOncePerRound) {
  expect_pass<ClockOnlyBench>([](ClockOnlyBench&) -> Task {
    Cyclic<int> values{"values", -5, 14};
    std::array<std::vector<int>, 2> rounds;
    for (auto& round : rounds) {
      for (int i = 0; i < 20; ++i) round.push_back(values.next());
      EXPECT_EQ(std::set(round.begin(), round.end()).size(), 20U);
    }
    EXPECT_NE(rounds[0], rounds[1]);
    EXPECT_NE(Random{"twice"}.bits(), Random{"twice"}.bits());
    co_return;
  });
}

enum class BurstKind : std::uint8_t { fixed, step, wrap };
struct BurstItem {
  BurstKind kind;
  std::uint32_t first;
  int beats;
  std::uint32_t last;
};

struct BurstConstraints : Constrained<BurstItem> {
  BurstConstraints() : Constrained{"bursts"} {}
  Sum kind = field(&BurstItem::kind, BurstKind::fixed, BurstKind::wrap);
  Sum first = field(&BurstItem::first, 0, UINT32_MAX, 4);
  Sum beats = field(&BurstItem::beats, {{1, 1, 3}, {2, 256, 1}});
  Sum last = field(&BurstItem::last, 0, UINT32_MAX);
};

TEST(Constraints, HoldForEveryDraw) {
  expect_pass<ClockOnlyBench>([](ClockOnlyBench&) -> Task {
    BurstConstraints bursts;
    bursts.require("ends after its beats", bursts.last == bursts.first + 4 * bursts.beats - 1);
    bursts.require("is near the top", bursts.last > 4'000'000'000);
    bursts.require("wraps are short", bursts.kind == BurstKind::wrap, bursts.beats <= 4);
    bursts.require("is not 3", bursts.beats != 3);
    bursts.require("is not a multiple of 7", [](const BurstItem& burst) { return burst.first % 7 != 0; });
    int single_beat_count = 0;
    std::set<BurstKind> kinds;
    for (int i = 0; i < 2'000; ++i) {
      const BurstItem burst = bursts.draw();
      EXPECT_TRUE(burst.last == burst.first + (4 * burst.beats) - 1 && burst.last > 4'000'000'000 &&
                  burst.first % 4 == 0 && burst.first % 7 != 0 && burst.beats != 3 &&
                  (burst.kind != BurstKind::wrap || burst.beats <= 4))
          << describe(burst);
      single_beat_count += burst.beats == 1 ? 1 : 0;
      kinds.insert(burst.kind);
    }
    EXPECT_NEAR(single_beat_count, 1'550, 120);
    EXPECT_EQ(kinds.size(), 3U);
    co_return;
  });
}

TEST(Constraints, SolveRandomSatisfiableSystems) {
  struct IntegerVector {
    int x, y, z;
  };
  expect_pass<ClockOnlyBench>([](ClockOnlyBench& bench) -> Task {
    for (int system = 0; system < 100; ++system) {
      const auto draw_integer = [&](int limit) { return bench.random.range(-limit, limit); };
      const IntegerVector solution{draw_integer(50), draw_integer(50), draw_integer(50)};
      Constrained<IntegerVector> points{"points"};
      const Sum x = points.field(&IntegerVector::x, -50, 50);
      const Sum y = points.field(&IntegerVector::y, -50, 50);
      const Sum z = points.field(&IntegerVector::z, -50, 50);
      const auto compute_dot_product = [](IntegerVector u, IntegerVector v) {
        return (u.x * v.x) + (u.y * v.y) + (u.z * v.z);
      };
      const std::array<IntegerVector, 3> rows{{{draw_integer(4), draw_integer(4), draw_integer(4)},
                                               {draw_integer(4), draw_integer(4), draw_integer(4)},
                                               {draw_integer(4), draw_integer(4), draw_integer(4)}}};
      for (const IntegerVector& row : rows) {
        const Sum sum = row.x * x + row.y * y + row.z * z;
        points.require("row", &row == rows.data() ? sum == compute_dot_product(row, solution)
                                                  : sum <= compute_dot_product(row, solution));
      }
      const IntegerVector drawn = points.draw();
      EXPECT_EQ(compute_dot_product(rows[0], drawn), compute_dot_product(rows[0], solution));
      for (const IntegerVector& row : rows)
        EXPECT_LE(compute_dot_product(row, drawn), compute_dot_product(row, solution));
    }
    co_return;
  });
}

RunResult draw_with_constraints(void (*constrain)(BurstConstraints&)) {
  return run_on_bench<ClockOnlyBench>([constrain](ClockOnlyBench&) -> Task {
    BurstConstraints bursts;
    bursts.require("harmless", bursts.kind != BurstKind::step);
    constrain(bursts);
    bursts.draw();
    co_return;
  });
}

TEST(Constraints, ReportUnsatisfiableConstraints) {
  const RunResult conflict = draw_with_constraints([](BurstConstraints& bursts) {
    bursts.require("long", bursts.beats > 100);
    bursts.require("low", bursts.first < 64);
    bursts.require("short", 2 * bursts.beats < 100);
  });
  expect_failure(conflict, Verdict::error, "bursts: these constraints cannot be met: 'long', 'short'");
  const RunResult cyclic_conflict = draw_with_constraints([](BurstConstraints& bursts) {
    bursts.require("before", bursts.first < bursts.last);
    bursts.require("after", bursts.first > bursts.last);
  });
  expect_failure(cyclic_conflict, Verdict::error, ": 'before', 'after'");
  expect_failure(draw_with_constraints([](BurstConstraints& bursts) {
                   bursts.require("never", [](const BurstItem&) { return false; });
                 }),
                 Verdict::error, "'never'");
  expect_failure(
      draw_with_constraints([](BurstConstraints& bursts) { bursts.field(&BurstItem::kind, 0, 256); }),
      Verdict::error, "do not fit its type");
}

struct CharacterDriver : Driver<char> {
  CharacterDriver(Component& parent, Clock& clock) : Driver{parent, "driver"}, clock_{clock} {}
  Task drive(const char& character) override {
    co_await clock_.edge();
    driven_text += character;
  }
  Clock& clock_;
  std::string driven_text;
};

struct CharacterBench : ClockOnlyBench {
  CharacterDriver driver{*this, clk};
};

std::string run_arbitration(Arbitration arbitration, std::size_t length = 3) {
  std::string driven_text;
  expect_pass<CharacterBench>([&](CharacterBench& bench) -> Task {
    bench.driver.set_arbitration(arbitration);
    const std::array texts{std::string(length, 'a'), std::string(length, 'b'), std::string(length, 'c')};
    co_await join(bench.driver.run(each_of(texts[0]), 1), bench.driver.run(each_of(texts[1]), 9),
                  bench.driver.run(each_of(texts[2]), 9));
    EXPECT_EQ(bench.clk.cycle(), 3 * length);
    driven_text = bench.driver.driven_text;
  });
  return driven_text;
}

TEST(Sequencers, FollowArbitrationMode) {
  EXPECT_EQ(run_arbitration(Arbitration::round_robin), "abcabcabc");
  EXPECT_EQ(run_arbitration(Arbitration::in_order), "aaabbbccc");
  EXPECT_EQ(run_arbitration(Arbitration::priority), "bcbcbcaaa");
  const std::string weighted = run_arbitration(Arbitration::weighted, 1900).substr(0, 1900);
  EXPECT_NEAR(static_cast<double>(std::ranges::count(weighted, 'a')), 100, 40);
}

TEST(Sequencers, StopCancelledSequenceAfterCurrentItem) {
  expect_pass<CharacterBench>([](CharacterBench& bench) -> Task {
    const std::string text = "abcdef";
    co_await race(bench.driver.run(each_of(text)), delay(25_ns));
    co_await bench.driver.send('!');
    EXPECT_EQ(bench.driver.driven_text, "abc!");
  });
}

}  // namespace
}  // namespace playtest::testing
