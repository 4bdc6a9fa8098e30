// Every verdict of a run, and its reproducibility from one seed.
#include <filesystem>

#include "fixture_bench.hpp"

namespace playtest::testing {
namespace {

using InjectedFault = Fixture::fault_e;

RunRequest enable_waveform(RunRequest request = {}) {
  const auto* test = ::testing::UnitTest::GetInstance()->current_test_info();
  request.directory = fmt::format("{}playtest é {}-{}", ::testing::TempDir(), getpid(), test->name());
  request.waves_from = Time{};
  return request;
}

/// Checks the end time in the FST header, which is written only when the file is closed.
void expect_closed_waveform(const RunRequest& request, const RunResult& result) {
  const std::filesystem::path path = std::filesystem::path{request.directory} / result.waveform;
  std::array<unsigned char, 25> header{};
  std::FILE* file = std::fopen(path.c_str(), "rb");
  ASSERT_NE(file, nullptr) << path;
  ASSERT_EQ(std::fread(header.data(), 1, header.size(), file), header.size());
  std::fclose(file);
  std::uint64_t end_time = 0;
  for (std::size_t i = 17; i < header.size(); ++i) end_time = (end_time << 8) | header[i];
  EXPECT_GE(end_time, result.time.ps);
  std::filesystem::remove_all(request.directory);
}

RunResult run_with_fault(InjectedFault fault, const RunRequest& request = {}) {
  const auto body = [fault](FixtureBench& bench) -> Task {
    co_await bench.rst.pulse();
    bench.check(true, "");
    bench.dut.d_i = 77;
    bench.dut.fault_i = fault;
    co_await bench.clk.edge();
    if (fault != InjectedFault::FinalAssertion) bench.dut.fault_i = InjectedFault::None;
  };
  return run_on_bench<FixtureBench>(body, request);
}

TEST(Verdicts, ReportRtlFailureWithLocationTimeAndWaveform) {
  const std::map<InjectedFault, const char*> expected_messages{
      {InjectedFault::Error, "value 77 is wrong"},
      {InjectedFault::Fatal, "cannot go on"},
      {InjectedFault::Stop, "$stop"},
      {InjectedFault::Finish, "$finish before the test ended"},
      {InjectedFault::Assertion, "fixture.no_injected_fault"}};
  for (const auto& [fault, text] : expected_messages) {
    const RunRequest request = enable_waveform();
    const RunResult result = run_with_fault(fault, request);
    expect_failure(result, Verdict::fail, text);
    EXPECT_EQ(result.failure.file, "verif/lib/tests/rtl/fixture.sv");
    EXPECT_GT(result.failure.line, 0);
    EXPECT_EQ(result.failure.when, "at 60 ns (cycle 6 of clk_i)");
    EXPECT_EQ(result.failure.signature.find("77"), std::string::npos);
    EXPECT_EQ(run_with_fault(fault).failure.when, result.failure.when);
    expect_closed_waveform(request, result);
  }
}

TEST(Verdicts, FailOnAssertionInFinalBlock) {
  expect_failure(run_with_fault(InjectedFault::FinalAssertion), Verdict::fail, "assertion failed");
}

TEST(Verdicts, RejectMissingMemoryImageButAllowWarning) {
  expect_failure(run_with_fault(InjectedFault::MissingImage), Verdict::error, "missing.hex");
  EXPECT_EQ(run_with_fault(InjectedFault::Warning).verdict, Verdict::pass);
}

TEST(Verdicts, ReportTestWithoutChecks) {
  expect_failure(
      run_on_bench<ClockOnlyBench>([](ClockOnlyBench& bench) -> Task { co_await bench.clk.edge(); }),
      Verdict::unchecked, "no check");
}

TEST(Verdicts, KeepFailureDespiteCatch) {
  const RunResult result = run_on_bench<ClockOnlyBench>([](ClockOnlyBench& bench) -> Task {
    try {
      bench.check(false, "level {} is wrong", 3);
    } catch (...) {
      bench.check(true, "");
    }
    co_return;
  });
  expect_failure(result, Verdict::fail, "level 3 is wrong");
  EXPECT_EQ(result.failure.signature, "level _ is wrong");
  EXPECT_EQ(result.failure.file, "verif/lib/tests/verdicts_test.cpp");
  EXPECT_TRUE(result.counts.empty()) << "a failed run has no coverage";
}

TEST(Verdicts, FailOnExceptionInForkedTask) {
  const RunResult result = run_on_bench<ClockOnlyBench>([](ClockOnlyBench& bench) -> Task {
    const auto throw_after_delay = []() -> Task {
      co_await delay(15_ns);
      throw std::out_of_range{"no such row"};
    };
    background(throw_after_delay(), "lookup");
    bench.check(true, "");
    co_await bench.clk.cycles(5);
  });
  expect_failure(result, Verdict::fail, "exception in lookup: no such row");
  EXPECT_EQ(result.time, 15_ns);
  EXPECT_EQ(result.failure.file, "verif/lib/tests/verdicts_test.cpp");
}

Task wait_forever() {
  Event never{"never"};
  co_await never.wait();
}

TEST(Verdicts, RequireOnlyForkedTasksToFinish) {
  const auto run_with_pending_task = [](auto start) {
    return run_on_bench<ClockOnlyBench>([start](ClockOnlyBench& bench) -> Task {
      start(wait_forever(), "checker", SourceLocation::current());
      bench.check(true, "");
      co_return;
    });
  };
  expect_failure(run_with_pending_task(&playtest::fork), Verdict::fail,
                 "did not finish: checker waits for the event never");
  EXPECT_EQ(run_with_pending_task(&background).verdict, Verdict::pass);
}

TEST(Verdicts, ListWaitingTasksOnTimeout) {
  const RunResult result = run_on_bench<FixtureBench>([](FixtureBench& bench) -> Task {
    time_limit(1_us);
    background(wait_forever(), "helper");
    co_await bench.clk.until(bench.dut.odd_name);
  });
  for (const char* text :
       {"within 1 us", "the test waits for a 1 on odd.name  (verif/lib/tests/verdicts_test.cpp:",
        "helper waits for the event never", "clk_i is held in reset"}) {
    expect_failure(result, Verdict::timeout, text);
  }
  EXPECT_EQ(result.cycles, 100U);
}

TEST(Verdicts, DetectDeadlockWithoutClock) {
  struct ClocklessBench : Component {};
  expect_failure(run_on_bench<ClocklessBench>([](ClocklessBench&) { return wait_forever(); }),
                 Verdict::timeout, "no scheduled event");
}

RunResult run_with_abort(void (*abort_function)(), const RunRequest& request) {
  const auto body = [abort_function](FixtureBench& bench) -> Task {
    co_await bench.rst.pulse();
    bench.check(true, "");
    abort_function();
  };
  return run_on_bench<FixtureBench>(body, request);
}

TEST(Verdicts, DetectZeroTimeHangByWallClock) {
  const RunRequest request = enable_waveform({.wall_seconds = 1});
  const auto block_forever = [] {
    for (;;) pause();
  };
  const RunResult result = run_with_abort(block_forever, request);
  expect_failure(result, Verdict::timeout, "the test is running");
  expect_closed_waveform(request, result);
}

TEST(Verdicts, CloseWaveformOnCrashOrExit) {
  const std::map<std::string, void (*)()> abort_functions{{"Segmentation fault", [] { raise(SIGSEGV); }},
                                                          {"Aborted", [] { std::abort(); }},
                                                          {"exit() was called", [] { std::exit(0); }}};
  for (const auto& [text, abort_function] : abort_functions) {
    const RunRequest request = enable_waveform();
    const RunResult result = run_with_abort(abort_function, request);
    expect_failure(result, Verdict::crash, text);
    expect_closed_waveform(request, result);
  }
}

TEST(Verdicts, RejectMissingModel) {
  expect_failure(run_with_fault(InjectedFault::None, {.models = {{"Fixture", "nowhere.so"}}}), Verdict::error,
                 "nowhere.so");
}

Task drive_random_traffic(FixtureBench& bench) {
  metric("initial", static_cast<double>(bench.dut.unreset_o >> 12));
  co_await bench.rst.pulse();
  Random values{"values"};
  for (int i = 0; i < 50; ++i) {
    bench.dut.d_i = values.range(0, 255);
    co_await bench.clk.cycles(bench.random.range(1, 3));
    bench.log("q is {}", bench.dut.q_o);
    bench.check(true, "");
  }
}

TEST(Seeds, DetermineStimulusAndInitialState) {
  std::set<std::uint64_t> digests;
  std::set<double> initial_states;
  for (const std::uint64_t seed : {0ULL, 1ULL, 1ULL << 32, ~0ULL}) {
    const RunResult first = run_on_bench<FixtureBench>(drive_random_traffic, {.seed = seed});
    EXPECT_EQ(first.verdict, Verdict::pass);
    EXPECT_EQ(run_on_bench<FixtureBench>(drive_random_traffic, {.seed = seed}).digest, first.digest);
    digests.insert(first.digest);
    initial_states.insert(first.metrics.at("initial"));
  }
  EXPECT_EQ(digests.size(), 4U);
  EXPECT_EQ(initial_states.size(), 4U);
}

TEST(Seeds, KeepDigestWithWavesVerbosityOrExtraAgent) {
  const RunResult baseline = run_on_bench<FixtureBench>(drive_random_traffic);
  RunRequest request = enable_waveform({.verbose = true});
  request.waves_from = 333_ns;
  ::testing::internal::CaptureStdout();
  const RunResult traced = run_on_bench<FixtureBench>(drive_random_traffic, request);
  EXPECT_NE(::testing::internal::GetCapturedStdout().find("q is"), std::string::npos);
  EXPECT_EQ(traced.digest, baseline.digest);
  EXPECT_EQ(traced.counts, baseline.counts);
  expect_closed_waveform(request, traced);

  struct ExtraAgentBench : FixtureBench {
    Component agent{*this, "agent"};
    std::uint64_t drawn = agent.random.bits() + Random{"other"}.bits();
  };
  EXPECT_EQ(run_on_bench<ExtraAgentBench>(drive_random_traffic).digest, baseline.digest);
}

}  // namespace
}  // namespace playtest::testing
