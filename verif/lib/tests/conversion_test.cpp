// Implicit conversions, automatic enum bins, and GoogleTest assertions in a testbench.
#include <cmath>
#include <playtest/keyed_scoreboard.hpp>

#include "../main/google_test_reporter.hpp"
#include "fixture_bench.hpp"

namespace playtest::testing {
namespace {

using Byte = std::uint8_t;

struct NarrowBench : ClockOnlyBench {
  AnalysisPort<int> numbers{*this, "numbers"};
  AnalysisPort<Byte> bytes{*this, "bytes"};
  Scoreboard<Byte> board{*this, "board"};
  KeyedScoreboard<Byte> keyed{*this, "keyed", std::identity{}};
  Scoreboard<std::optional<Byte>> optionals{*this, "optionals"};
  Covergroup<Byte> byte_group{*this, "byte_group"};
  Covergroup<int> number_group{*this, "number_group"};
};

RunResult run_action(const std::function<void(NarrowBench&)>& action) {
  return run_on_bench<NarrowBench>([&](NarrowBench& bench) -> Task {
    action(bench);
    bench.check(true, "");
    co_return;
  });
}

TEST(Conversions, FailInsteadOfTruncating) {
  const std::vector<std::function<void(NarrowBench&)>> actions{
      [](NarrowBench& bench) { bench.board.expect(600); },
      [](NarrowBench& bench) { bench.board.observe(600U); },
      [](NarrowBench& bench) { bench.keyed.expect(600.0); },
      [](NarrowBench& bench) { bench.keyed.observe(600); },
      [](NarrowBench& bench) { bench.optionals.expect(std::optional{600}); },
      [](NarrowBench& bench) { bench.optionals.expect(600); },
      [](NarrowBench& bench) { bench.bytes.write(600); },
      [](NarrowBench& bench) { bench.byte_group.sample(600); },
      [](NarrowBench& bench) {
        bench.numbers.connect([](Byte) {});
        bench.numbers.write(600);
      },
      [](NarrowBench& bench) {
        bench.number_group.event("odd", [](Byte value) { return value % 2 == 1; });
        bench.number_group.sample(600);
      }};
  for (const auto& action : actions) expect_failure(run_action(action), Verdict::fail, "would truncate 600,");
}

template <auto model>
void expect_exact_prediction() {
  struct PredictionBench : ClockOnlyBench {
    AnalysisPort<int> numbers{*this, "numbers"};
    Scoreboard<Byte> board{*this, "board", numbers | model};
  };
  const auto predict_number = [](int number) {
    return run_on_bench<PredictionBench>([number](PredictionBench& bench) -> Task {
      bench.numbers.write(number);
      bench.board.observe(88);
      co_return;
    });
  };
  EXPECT_EQ(predict_number(88).verdict, Verdict::pass);
  expect_failure(predict_number(600), Verdict::fail, "board: an implicit conversion would truncate 600,");
}

TEST(Conversions, CheckInputsAndOutputsOfPredictions) {
  expect_exact_prediction<[](int number) { return number; }>();
  expect_exact_prediction<[](int number) { return std::optional{number}; }>();
  expect_exact_prediction<[](int number) { return std::vector{number}; }>();
  expect_exact_prediction<[](Byte number) { return number; }>();
}

using detail::is_representable;
static_assert(is_representable<Byte>(255) && !is_representable<Byte>(256) && !is_representable<Byte>(-1));
static_assert(!is_representable<std::uint64_t>(-1) && !is_representable<std::int64_t>(UINT64_MAX));
static_assert(is_representable<bool>(1) && !is_representable<bool>(2));
static_assert(is_representable<int>(-2.0) && !is_representable<int>(2.5) && !is_representable<int>(1e10));
static_assert(!is_representable<int>(std::numeric_limits<double>::quiet_NaN()));
static_assert(is_representable<float>(0.5) && !is_representable<float>(0.1));
static_assert(!is_representable<float>((1 << 24) + 1) && !is_representable<double>(INT64_MAX));

TEST(Conversions, RejectVacuousComparisons) {
  expect_failure(run_action([](NarrowBench& bench) { bench.board.tolerate(HUGE_VAL); }), Verdict::error,
                 "finite");
  struct LoopBench : NarrowBench {
    Scoreboard<Byte> loop{*this, "loop", bytes, bytes};
  };
  expect_failure(run_on_bench<LoopBench>({}), Verdict::error, "compares an analysis port with itself");
}

TEST(Conversions, RejectBinsOutsideSampledType) {
  const auto declare_bin = [](auto sample, const Bin& bin) {
    return run_action(
        [&](NarrowBench& bench) { bench.number_group.point("p", [=](int) { return sample; }, {bin}); });
  };
  expect_failure(declare_bin(UINT64_MAX, {"negative", -5, -1}), Verdict::error,
                 "p.negative has values outside");
  expect_failure(declare_bin(-1, {"ones", UINT64_MAX}), Verdict::error, "p.ones has values outside");
  expect_failure(declare_bin(Byte{255}, illegal({"minus", -1})), Verdict::error,
                 "p.minus has values outside");
}

TEST(Conversions, BinsSpanUnsigned64BitRange) {
  const RunResult result = run_action([](NarrowBench& bench) {
    const auto widen = [](int number) { return static_cast<std::uint64_t>(number); };
    bench.number_group.point("p", widen, split(0, UINT64_MAX, 3));
    for (const int number : {0, -1, -2}) bench.number_group.sample(number);
  });
  EXPECT_EQ(result.counts, (std::vector<std::uint64_t>{1, 0, 2}));
}

enum class Opcode : std::uint8_t { load = 3, jump = 0x63, last = 255 };
enum class Offset : std::int64_t { back = -128, none = 0, forward = 200 };
enum class Mask : std::uint64_t { low = 1, top = 1ULL << 63 };
constexpr std::array<Mask, 2> list_enumerators(Mask /*type*/) { return {Mask::low, Mask::top}; }

std::string join_bin_names(const Bins& bins) {
  std::string names;
  for (const Bin& bin : bins) names += fmt::format("{}={} ", bin.name, bin.exact_minimum);
  return names;
}

TEST(EnumBins, IncludeEveryEnumerator) {
  EXPECT_EQ(join_bin_names(each_value<Opcode>()), "load=3 jump=99 last=255 ");
  EXPECT_EQ(join_bin_names(each_value<Offset>()), "back=-128 none=0 forward=200 ");
  EXPECT_EQ(join_bin_names(each_value<Mask>()), "low=1 top=9223372036854775808 ");
  static_assert(detail::ListedEnum<Fixture::fault_e>);
  EXPECT_EQ(each_value<Fixture::fault_e>().size(), list_enumerators(Fixture::fault_e{}).size());
}

/// Runs a test that calls `in_body` and makes one check, and whose destructor calls `in_destructor`.
template <auto in_body, auto in_destructor>
RunResult run_assertions() {
  struct AssertingBench : ClockOnlyBench {
    ~AssertingBench() override { in_destructor(); }
    Task test_body() {
      co_await clk.edge();
      in_body();
      check(true, "");
    }
  };
  return detail::run_test_with_google_assertions(TestDefinition::create<AssertingBench>("a.b.c"), {});
}

void pass_expectation() { EXPECT_EQ(1, 1); }
void fail_expectation() { EXPECT_EQ(1, 1 + 1); }
void fail_assertion() { ASSERT_EQ(1, 1 + 1); }
void skip_test() { GTEST_SKIP(); }

TEST(GoogleTestAssertions, FailTheRun) {
  EXPECT_EQ((run_assertions<pass_expectation, pass_expectation>().verdict), Verdict::pass);
  const RunResult result = run_assertions<fail_expectation, pass_expectation>();
  expect_failure(result, Verdict::fail, "1 + 1");
  EXPECT_TRUE(result.failure.file.ends_with("conversion_test.cpp"));
  EXPECT_EQ(result.failure.when, "at 10 ns (cycle 1 of clk)");
  expect_failure(run_assertions<fail_assertion, pass_expectation>(), Verdict::fail, "1 + 1");
  expect_failure(run_assertions<pass_expectation, fail_expectation>(), Verdict::fail, "1 + 1");
  expect_failure(run_assertions<skip_test, pass_expectation>(), Verdict::fail, "GTEST_SKIP");
}

}  // namespace
}  // namespace playtest::testing
