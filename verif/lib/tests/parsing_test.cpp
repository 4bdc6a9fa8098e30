// Seeds and simulated times, against the cases that the runner's parsers must satisfy too.
#include <fstream>
#include <nlohmann/json.hpp>

#include "../main/seed.hpp"
#include "support.hpp"

namespace playtest::testing {
namespace {

nlohmann::json load_cases(const char* kind, const char* outcome) {
  const nlohmann::json cases = nlohmann::json::parse(std::ifstream{PARSING_CASES_PATH}).at(kind).at(outcome);
  EXPECT_FALSE(cases.empty());
  return cases;
}

TEST(Parsing, AcceptsDecimalAndHexadecimalSeeds) {
  const nlohmann::json cases = load_cases("seeds", "accepted");
  for (const auto& [text, expected] : cases.items()) {
    EXPECT_EQ(detail::parse_seed(text), expected.get<std::uint64_t>()) << text;
  }
}

TEST(Parsing, RejectsAllOtherSeeds) {
  for (const std::string text : load_cases("seeds", "rejected")) {
    EXPECT_THROW(detail::parse_seed(text), std::invalid_argument) << text;
  }
}

TEST(Parsing, RoundTripsRandomSeeds) {
  Random random = Random::from_key(1);
  for (int iteration = 0; iteration < 1'000; ++iteration) {
    const std::uint64_t seed = random.bits() >> random.below(64);
    for (const char* format : {"{}", "{:030}", "{:#x}", "{:#030X}"}) {
      EXPECT_EQ(detail::parse_seed(fmt::format(fmt::runtime(format), seed)), seed);
    }
  }
}

/// Runs a test that reads `text` as a `Time` setting into `value`.
RunResult read_time_setting(const std::string& text, Time& value) {
  const auto body = [&value](ClockOnlyBench& bench) -> Task {
    value = setting("interval", Time{});
    bench.check(true, "");
    co_return;
  };
  return run_on_bench<ClockOnlyBench>(body, {.settings = {{"interval", text}}});
}

TEST(Parsing, AcceptsTimesWithUnits) {
  const nlohmann::json cases = load_cases("times", "accepted");
  for (const auto& [text, expected] : cases.items()) {
    Time value;
    EXPECT_EQ(read_time_setting(text, value).verdict, Verdict::pass) << text;
    EXPECT_EQ(value.ps, expected.get<std::uint64_t>()) << text;
  }
}

TEST(Parsing, RejectsAllOtherTimes) {
  for (const std::string text : load_cases("times", "rejected")) {
    Time value;
    EXPECT_EQ(read_time_setting(text, value).verdict, Verdict::error) << text;
  }
}

}  // namespace
}  // namespace playtest::testing
