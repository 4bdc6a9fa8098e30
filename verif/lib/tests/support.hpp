// Helpers that run a lambda as the body of a test, so that a unit test can inspect its result.
#pragma once

#include <gtest/gtest.h>

#include <playtest/playtest.hpp>
#include <playtest/run.hpp>

namespace playtest::testing {

/// Runs the coroutine `body` on a new `BenchType`, and returns the result.
template <class BenchType>
RunResult run_on_bench(std::function<Task(BenchType&)> body, const RunRequest& request = {},
                       TestOptions options = {}) {
  static std::function<Task(BenchType&)> current_body;
  current_body = std::move(body);
  struct BenchWithBody : BenchType {
    Task test_body() { return current_body(*this); }
  };
  return run_test(TestDefinition::create<BenchWithBody>("unit.bench.test", options), request);
}

/// A testbench with a clock and no DUT.
struct ClockOnlyBench : Component {
  Clock clk{*this, "clk", 100_MHz};
};

/// Runs `body`, which uses GoogleTest expectations instead of checks, and expects the verdict `pass`.
template <class BenchType>
void expect_pass(std::function<Task(BenchType&)> body, const RunRequest& request = {}) {
  const auto body_with_check = [&body](BenchType& bench) -> Task {
    co_await body(bench);
    bench.check(true, "");
  };
  const RunResult result = run_on_bench<BenchType>(body_with_check, request);
  EXPECT_EQ(describe(result.verdict), "pass") << result.failure.message;
}

/// Expects `verdict`, and a failure message that contains `text`.
inline void expect_failure(const RunResult& result, Verdict verdict, std::string_view text,
                           SourceLocation location = SourceLocation::current()) {
  const ::testing::ScopedTrace trace{location.file_name(), static_cast<int>(location.line()),
                                     result.failure.message};
  EXPECT_EQ(describe(result.verdict), describe(verdict));
  EXPECT_NE(result.failure.message.find(text), std::string::npos)
      << "the failure message does not contain: " << text;
}

}  // namespace playtest::testing
