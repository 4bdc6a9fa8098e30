#include "support.hpp"

namespace playtest::testing {
namespace {

Task append_after_delay(Time duration, std::string& events, char marker) {
  co_await delay(duration);
  events += marker;
}

TaskOf<int> double_after_delay(int value) {
  co_await delay(1_ns);
  co_return 2 * value;
}

TEST(Tasks, WaitForEdgesCyclesAndTime) {
  expect_pass<ClockOnlyBench>([](ClockOnlyBench& bench) -> Task {
    co_await bench.clk.edge();
    EXPECT_EQ(now(), 10_ns);
    co_await bench.clk.cycles(5);
    co_await bench.clk.cycles(0);
    EXPECT_EQ(now(), 60_ns);
    co_await bench.clk.falling_edge();
    EXPECT_EQ(now(), 65_ns);
    co_await bench.clk.falling_edge();
    EXPECT_EQ(now(), 75_ns);
    co_await bench.clk.until([&] { return bench.clk.cycle() == 20; });
    const int value = co_await double_after_delay(21);
    EXPECT_EQ(value, 42);
    EXPECT_EQ(now(), 201_ns);
  });
}

TEST(Tasks, JoinAllAndCancelRaceLosers) {
  expect_pass<ClockOnlyBench>([](ClockOnlyBench& bench) -> Task {
    std::string events;
    co_await join(append_after_delay(3_ns, events, 'b'), append_after_delay(1_ns, events, 'a'),
                  bench.clk.edge());
    EXPECT_EQ(now(), 10_ns);
    const std::size_t winner =
        co_await race(append_after_delay(9_ns, events, 'x'), append_after_delay(2_ns, events, 'c'));
    co_await delay(1_us);
    EXPECT_EQ(winner, 1U);
    EXPECT_EQ(events, "abc");
  });
}

TEST(Tasks, ResolveRaceTieByArgumentOrder) {
  expect_pass<ClockOnlyBench>([](ClockOnlyBench& bench) -> Task {
    const std::size_t edge_first_winner = co_await race(bench.clk.edge(), delay(10_ns));
    const std::size_t delay_first_winner = co_await race(delay(10_ns), bench.clk.edge());
    EXPECT_EQ(edge_first_winner + delay_first_winner, 0U);
  });
}

TEST(Tasks, CancelChildTasks) {
  expect_pass<ClockOnlyBench>([](ClockOnlyBench&) -> Task {
    std::string events;
    const Job job = fork(join(append_after_delay(1_ns, events, 'a'), append_after_delay(5_ns, events, 'x')));
    co_await delay(2_ns);
    job.cancel();
    const Job reuses_its_process = fork(append_after_delay(9_ns, events, 'b'));
    job.cancel();
    co_await job.join();
    co_await reuses_its_process.join();
    EXPECT_EQ(events, "ab");
  });
}

TEST(Tasks, ResumeEventWaitersInSameTimeStep) {
  expect_pass<ClockOnlyBench>([](ClockOnlyBench&) -> Task {
    Event start_event;
    const Job waiting = fork(join(start_event.wait(), start_event.wait()));
    co_await delay(7_ns);
    EXPECT_FALSE(waiting.done());
    start_event.notify();
    co_await waiting.join();
    EXPECT_EQ(now(), 7_ns);
  });
}

TEST(Tasks, FailWithinOnlyAfterTimeout) {
  const RunResult result = run_on_bench<ClockOnlyBench>([](ClockOnlyBench& bench) -> Task {
    co_await within(30_ns, bench.clk.cycles(3));
    co_await within(29_ns, bench.clk.cycles(3));
  });
  expect_failure(result, Verdict::fail, "not done within 29 ns");
  EXPECT_EQ(result.cycles, 5U);
}

TEST(Tasks, PropagateExceptionsToCaller) {
  expect_pass<ClockOnlyBench>([](ClockOnlyBench&) -> Task {
    const auto throw_after_delay = []() -> Task {
      co_await delay(1_ns);
      throw std::range_error{"out"};
    };
    bool caught = false;
    try {
      co_await throw_after_delay();
    } catch (const std::range_error&) {
      caught = true;
    }
    EXPECT_TRUE(caught);
  });
}

TEST(Tasks, ResumeInTimeOrder) {
  expect_pass<ClockOnlyBench>([](ClockOnlyBench& bench) -> Task {
    const auto wait_random_delays = [](ClockOnlyBench& bench, Time& latest) -> Task {
      for (int i = 0; i < 20; ++i) {
        const Time due = now() + Time{bench.random.range(1U, 30'000U)};
        co_await delay(due - now());
        EXPECT_EQ(now(), due);
        EXPECT_GE(now(), std::exchange(latest, now()));
      }
    };
    Time latest;
    std::vector<Task> tasks;
    for (int i = 0; i < 50; ++i) tasks.push_back(wait_random_delays(bench, latest));
    auto all = join(std::move(tasks));
    co_await all;
  });
}

struct FractionalClockBench : Component {
  Clock third{*this, "third", 100_MHz / 3};
  Clock video{*this, "video", 83.46_MHz};
  Clock late{*this, "late", 1_MHz, 7_ps};
};

TEST(Clocks, AccumulateNoDrift) {
  expect_pass<FractionalClockBench>([](FractionalClockBench& bench) -> Task {
    co_await bench.video.cycles(83'460);
    EXPECT_EQ(now(), 1_ms);
    EXPECT_EQ(bench.third.cycle(), 33'333U);
    co_await bench.late.edge();
    EXPECT_EQ(now(), 1_ms + 7_ps);
  });
}

TEST(Clocks, ReportRequiredTimePrecision) {
  struct ExcessiveFrequencyBench : Component {
    Clock clk{*this, "clk", 2000_GHz};
  };
  expect_failure(run_on_bench<ExcessiveFrequencyBench>([](ExcessiveFrequencyBench&) -> Task { co_return; }),
                 Verdict::error, "precision of 100fs");
}

struct PhaseRecorder : Component {
  PhaseRecorder(Component& parent, const char* name, std::string& events)
      : Component{parent, name}, events_{events} {}
  void build_phase() override { events_ += "build " + path() + ", "; }
  Task run_phase() override {
    events_ += "run " + path() + ", ";
    co_return;
  }
  void check_phase() override { events_ += "check " + path() + ", "; }
  std::string& events_;
};

TEST(Components, RunPhasesInOrder) {
  static std::string events;
  struct HierarchyBench : ClockOnlyBench {
    PhaseRecorder outer{*this, "a", events};
    PhaseRecorder inner{outer, "b", events};
  };
  expect_pass<HierarchyBench>([](HierarchyBench&) -> Task {
    events += "test, ";
    co_return;
  });
  EXPECT_EQ(events, "build a, build a.b, test, run a, run a.b, check a.b, check a, ");
}

TEST(Components, RejectDuplicateNamesAndLateConstruction) {
  struct DuplicateNameBench : ClockOnlyBench {
    Component duplicate{*this, "clk"};
  };
  expect_failure(run_on_bench<DuplicateNameBench>([](DuplicateNameBench&) -> Task { co_return; }),
                 Verdict::error, "'clk' is empty or not unique");
  const RunResult late = run_on_bench<ClockOnlyBench>([](ClockOnlyBench& bench) -> Task {
    const Scoreboard<int> board{bench, "late"};
    co_return;
  });
  expect_failure(late, Verdict::error, "late was constructed after simulation started");
}

Task read_settings(ClockOnlyBench& bench) {
  metric("items", setting("items", 1));
  metric("small", setting("small", std::uint8_t{2}));
  metric("fast", setting("fast", false) ? 1 : 0);
  metric("wait", static_cast<double>(setting("wait", 1_ps).ps));
  bench.check_equal(std::string{"plain"}, setting("mode", "plain"), "the mode");
  co_return;
}

TEST(Settings, PreferCommandLineThenTestThenDefault) {
  const RunResult result =
      run_on_bench<ClockOnlyBench>(read_settings, {.settings = {{"items", "1_000"}, {"wait", "2.5 US"}}},
                                   {.settings = "items=5 fast=Yes"});
  const std::map<std::string, double> expected{{"items", 1000}, {"small", 2}, {"fast", 1}, {"wait", 2.5e6}};
  EXPECT_EQ(result.metrics, expected);
  EXPECT_TRUE(result.settings_read.contains("mode"));
}

TEST(Settings, RejectInvalidValues) {
  for (const auto& [name, value] :
       {std::pair{"items", "12x"}, {"small", "256"}, {"fast", "2"}, {"wait", "5"}}) {
    expect_failure(run_on_bench<ClockOnlyBench>(read_settings, {.settings = {{name, value}}}), Verdict::error,
                   name);
  }
}

}  // namespace
}  // namespace playtest::testing
