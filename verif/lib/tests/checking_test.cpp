// Scoreboards and coverage.
#include <algorithm>
#include <playtest/keyed_scoreboard.hpp>

#include "support.hpp"

namespace playtest::testing {
namespace {

enum class Colour : std::uint8_t { red, green, blue = 5 };
struct Response {
  int id;
  int value;
  Colour colour = Colour::red;
};

Response predict_square(int id) { return {id, id * id}; }

template <class ScoreboardType, auto... key>
struct ScoreboardBench : ClockOnlyBench {
  AnalysisPort<int> requests{*this, "requests"};
  AnalysisPort<Response> responses{*this, "responses"};
  ScoreboardType board{*this, "board", key..., requests | predict_square, responses};
};
using InOrderBench = ScoreboardBench<Scoreboard<Response>>;
using KeyedBench = ScoreboardBench<KeyedScoreboard<Response>, &Response::id>;

template <class BenchType>
RunResult run_transactions(const std::vector<int>& requests, const std::vector<Response>& responses,
                           double tolerance = 0) {
  return run_on_bench<BenchType>([&](BenchType& bench) -> Task {
    bench.board.tolerate(tolerance);
    for (const int request : requests) bench.requests.write(request);
    for (const Response& response : responses) {
      co_await bench.clk.edge();
      bench.responses.write(response);
    }
  });
}

TEST(Scoreboards, ReportMismatchTimeFieldsAndStimulus) {
  const RunResult result =
      run_transactions<InOrderBench>({1, 2, 3, 4, 5}, {{1, 1}, {2, 4}, {3, -9, Colour::blue}});
  EXPECT_EQ(result.verdict, Verdict::fail);
  EXPECT_EQ(
      result.failure.message,
      "board: item 2 differs\n  value   expected 9     got -9\n  colour  expected red   got blue\n  from  3");
  EXPECT_EQ(result.failure.signature, "board: item _ differs");
  EXPECT_EQ(result.failure.when, "at 30 ns (cycle 3 of clk)");
}

template <class BenchType>
void expect_strict_matching() {
  EXPECT_EQ(run_transactions<BenchType>({1, 2}, {{1, 1}, {2, 4}}).checks, 2U);
  expect_failure(run_transactions<BenchType>({1, 2}, {{1, 1}}), Verdict::fail, "never came (1 outstanding)");
  expect_failure(run_transactions<BenchType>({1}, {{1, 1}, {1, 1}}), Verdict::fail,
                 "item 1 was not expected");
  expect_failure(run_transactions<BenchType>({}, {}), Verdict::unchecked, "no check");
  EXPECT_EQ(run_transactions<BenchType>({3}, {{3, 11}}, 2).verdict, Verdict::pass);
  expect_failure(run_transactions<BenchType>({3}, {{3, 12}}, 2), Verdict::fail, "expected 9   got 12");
  expect_failure(run_transactions<BenchType>({3}, {{3, 9, Colour::green}}, 2), Verdict::fail, "colour");
}

TEST(Scoreboards, RejectMissingExtraAndOutOfToleranceItems) {
  expect_strict_matching<InOrderBench>();
  expect_strict_matching<KeyedBench>();
}

TEST(Scoreboards, AllowReorderingOnlyWhenKeyed) {
  EXPECT_EQ(run_transactions<InOrderBench>({1, 2}, {{2, 4}, {1, 1}}).verdict, Verdict::fail);
  EXPECT_EQ(run_transactions<KeyedBench>({1, 2}, {{2, 4}, {1, 1}}).verdict, Verdict::pass);
  expect_failure(run_transactions<KeyedBench>({7, 2, 3}, {{3, 9}, {2, 4}, {7, 0}}), Verdict::fail, "from  7");
}

TEST(Scoreboards, AcceptEarlyResponseOnlyWithinTimeStep) {
  const auto run_early_response = [](Time gap, bool allowed) {
    return run_on_bench<InOrderBench>([=](InOrderBench& bench) -> Task {
      if (allowed) bench.board.allow_early();
      bench.responses.write(predict_square(2));
      co_await delay(gap);
      bench.requests.write(2);
    });
  };
  EXPECT_EQ(run_early_response(0_ps, false).verdict, Verdict::pass);
  EXPECT_EQ(run_early_response(1_ps, false).verdict, Verdict::fail);
  EXPECT_EQ(run_early_response(1_us, true).verdict, Verdict::pass);
}

TEST(Scoreboards, DrainLateItemsAndDetectSpuriousItems) {
  static const auto send_responses = [](InOrderBench& bench, int response_count) -> Task {
    co_await bench.clk.cycles(5'000);
    for (int i = 0; i < response_count; ++i) {
      bench.responses.write(predict_square(2));
      co_await bench.clk.cycles(50);
    }
  };
  const auto run_with_responses = [](int response_count) {
    return run_on_bench<InOrderBench>([response_count](InOrderBench& bench) -> Task {
      bench.requests.write(2);
      background(send_responses(bench, response_count));
      co_return;
    });
  };
  EXPECT_EQ(run_with_responses(1).verdict, Verdict::pass);
  expect_failure(run_with_responses(2), Verdict::fail, "was not expected");
}

TEST(Values, PrintAndCompareUnregisteredStructs) {
  struct Nested {
    std::vector<Response> replies;
    std::optional<double> level;
    std::string note;
    Time when;
  };
  const Nested one{{{1, 2, Colour{7}}}, {}, "hi", 1500_ns};
  Nested other = one;
  EXPECT_TRUE(are_values_equal(one, other));
  EXPECT_EQ(describe(one),
            "replies[0].id = 1, replies[0].value = 2, replies[0].colour = 7, level = none, note = hi, when = "
            "1.5 us");
  other.replies.push_back({});
  EXPECT_FALSE(are_values_equal(one, other));
  EXPECT_NE(format_differences(to_fields(one), to_fields(other)).find("replies[1].id      expected nothing"),
            std::string::npos);
}

struct ResponseCoverage : Covergroup<Response> {
  using Covergroup::Covergroup;
  Coverpoint& value = point("value", &Response::value,
                            {{"negative", INT32_MIN, -1},
                             {"small", 0, 9},
                             any_of("round", {0, 1'000'000}),
                             ignored({"five", 5}, "not built yet"),
                             illegal({"thirteen", 13}),
                             transition("up", {1, 2, 3}),
                             illegal(transition("stuck", {9, 9}))});
  Coverpoint& colour = point("colour", &Response::colour);
  Cross& both = cross("both", {value, colour})
                    .ignore("too rare", [](auto& v) { return v[0] < 0 && v[1] == 1; })
                    .illegal([](auto& v) { return v[0] < 0 && v[1] == 5; });
};

struct CoverageBench : ClockOnlyBench {
  ResponseCoverage replies{*this, "replies"};
};

RunResult sample_responses(const std::vector<Response>& replies) {
  const auto body = [&](CoverageBench& bench) -> Task {
    for (const Response& response : replies) bench.replies.sample(response);
    bench.check(true, "");
    co_return;
  };
  return run_on_bench<CoverageBench>(body, {.should_list_points = [](std::uint64_t) { return true; }});
}

TEST(Coverage, CountsBinsTransitionsAndCrosses) {
  const RunResult result = sample_responses(
      {{0, 0, Colour::blue}, {0, 1}, {0, 2}, {0, 3}, {0, 5}, {0, 77}, {0, -4, Colour::green}});
  ASSERT_TRUE(result.points.has_value());
  std::string hit_summary;
  for (std::size_t i = 0; i < result.counts.size(); ++i) {
    auto details = result.points->at(i).details;
    if (result.counts[i] != 0) hit_summary += fmt::format("{}={} ", details["bin"], result.counts[i]);
    if (details.contains("ignored"))
      hit_summary += fmt::format("({}: {}) ", details["bin"], details["ignored"]);
  }
  EXPECT_EQ(hit_summary,
            "negative=1 small=4 round=1 (five: not built yet) up=1 red=5 green=1 blue=1 "
            "(negative x green: too rare) small x red=3 small x blue=1 round x blue=1 ");
  EXPECT_EQ(result.counts.size(), 5U + 3 + 8);
}

TEST(Coverage, FailsOnIllegalBins) {
  expect_failure(sample_responses({{0, 13}}), Verdict::fail, "value is 13, in the illegal bin thirteen");
  expect_failure(sample_responses({{0, 9}, {0, 9}}), Verdict::fail, "stuck");
  expect_failure(sample_responses({{0, -1, Colour::blue}}), Verdict::fail, "negative x blue");
}

TEST(Coverage, MatchesLinearSearchOnRandomBins) {
  struct IntegerCoverageBench : ClockOnlyBench {
    Covergroup<std::int64_t> group{*this, "numbers"};
  };
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    const auto body = [seed](IntegerCoverageBench& bench) -> Task {
      const std::int64_t limit = INT64_MAX >> (2 * seed);
      Bins bins;
      for (int i = 0; i < 8; ++i) {
        const std::int64_t low = bench.random.corner(-limit - 1, limit);
        bins.emplace_back(std::to_string(i), low, bench.random.corner(low, limit));
      }
      const Coverpoint& point = bench.group.point("number", std::identity{}, bins);
      std::vector<std::int64_t> values(300);
      for (auto& value : values) bench.group.sample(value = bench.random.corner(-limit - 1, limit));
      for (const Bin& bin : bins) {
        const auto is_in_bin = [&](std::int64_t v) {
          return bin.spans[0].low <= v && v <= bin.spans[0].high;
        };
        EXPECT_EQ(point.get_hit_count(bin.name),
                  static_cast<std::uint64_t>(std::ranges::count_if(values, is_in_bin)));
      }
      co_return;
    };
    expect_pass<IntegerCoverageBench>(body, {.seed = seed});
  }
}

TEST(Coverage, FillsOneHolePerCoverageDrivenItem) {
  struct CrossCoverageBench : ClockOnlyBench {
    Covergroup<Response> group{*this, "grid"};
    Coverpoint& id = group.point("id", &Response::id, split(0, 999'999, 4) + Bins{{"needle", 1'234'567}});
    Coverpoint& value = group.point("value", &Response::value, each_value(0, 7));
    Cross& both = group.cross("both", {id, value});
  };
  expect_pass<CrossCoverageBench>([](CrossCoverageBench& bench) -> Task {
    for (int i = 0; i < 32; ++i) {
      bench.group.sample(bench.group.aim(
          [&] { return Response{bench.random.below(1'000'000), bench.random.below(8)}; }, 1'000));
    }
    EXPECT_EQ(bench.group.holes(), 1U + 8);
    EXPECT_EQ(bench.id.draw_unhit(bench.random), 1'234'567);
    EXPECT_EQ(bench.value.draw_unhit(bench.random), std::nullopt);
    co_return;
  });
}

}  // namespace
}  // namespace playtest::testing
