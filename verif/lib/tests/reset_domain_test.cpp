// Which resets flush a scoreboard, overdue items, and callbacks that a reset skips.
#include <playtest/audio.hpp>
#include <playtest/image.hpp>
#include <playtest/keyed_scoreboard.hpp>

#include "fixture_bench.hpp"

namespace playtest::testing {
namespace {

struct TwoDomainBench : FixtureBench {
  // Every edge coincides with one of clk.
  Clock other_clk{*this, dut.other_clk_i, Frequency{10'000'000, 1}};
  Reset other_rst{*this, other_clk, dut.delete_, Active::high};

  Task reset_both() { co_await join(rst.pulse(), other_rst.pulse()); }
};

constexpr auto get_parity = [](int item) -> std::uint64_t { return item % 2; };

/// Both scoreboards expect each item of `pending` at the next edge of clk.
struct FlushBench : TwoDomainBench {
  AnalysisPort<int> sent{*this, "sent"};
  Scoreboard<int> in_order{*this, "in_order", sent | std::identity{}};
  KeyedScoreboard<int> keyed{*this, "keyed", get_parity, sent | std::identity{}};
  std::optional<int> pending;

  FlushBench() {
    clk.each_edge([this] {
      if (pending) sent.write(*std::exchange(pending, {}));
    });
  }
  Task send_item(int item) {
    pending = item;
    co_await clk.edge();
    check(true, "");
  }
};

TEST(ResetDomains, OwnResetFlushesScoreboards) {
  expect_pass<FlushBench>([](FlushBench& bench) -> Task {
    co_await bench.reset_both();
    co_await bench.send_item(1);
    co_await bench.other_rst.pulse();
    EXPECT_EQ(bench.in_order.outstanding() + bench.keyed.outstanding(), 2U);
    co_await bench.rst.pulse();
    EXPECT_EQ(bench.in_order.outstanding() + bench.keyed.outstanding(), 0U);
  });
}

TEST(ResetDomains, LostItemSurvivesUnrelatedReset) {
  const RunResult result = run_on_bench<FlushBench>([](FlushBench& bench) -> Task {
    co_await bench.reset_both();
    co_await bench.send_item(1);
    co_await bench.other_rst.pulse();
  });
  expect_failure(result, Verdict::fail, "never came");
  expect_failure(result, Verdict::fail, "note  delete was asserted at");
}

TEST(ResetDomains, ObservingTaskAddsItsClock) {
  expect_pass<FlushBench>([](FlushBench& bench) -> Task {
    co_await bench.reset_both();
    for (const int item : {1, 2}) co_await bench.send_item(item);
    co_await bench.other_clk.edge();
    bench.in_order.observe(1);
    bench.keyed.observe(1);
    co_await bench.other_rst.pulse();
  });
}

TEST(ResetDomains, FlushOnReplacesInferredDomain) {
  expect_pass<FlushBench>([](FlushBench& bench) -> Task {
    bench.in_order.flush_on(bench.other_rst);
    co_await bench.reset_both();
    co_await bench.send_item(1);
    co_await bench.rst.pulse();
    EXPECT_EQ(bench.in_order.outstanding(), 1U);
    co_await bench.other_rst.pulse();
  });
}

TEST(ResetDomains, UnknownDomainNeedsAllResets) {
  struct MediaBench : TwoDomainBench {
    ImageScoreboard screen{*this, "screen"};
    AudioScoreboard audio{*this, "audio", {}};
  };
  expect_pass<MediaBench>([](MediaBench& bench) -> Task {
    co_await bench.reset_both();
    co_await bench.other_clk.edge();
    bench.screen.expect(Pixels(4));
    bench.audio.expect({1, 1});
    co_await bench.other_rst.pulse();
    co_await bench.rst.pulse();
    EXPECT_EQ(bench.screen.outstanding() + bench.audio.outstanding(), 2U);
    co_await bench.reset_both();
  });
}

TEST(ResetDomains, ClockWithTwoResetsNeedsBoth) {
  struct SharedClockBench : FixtureBench {
    Reset second_rst{*this, clk, dut.delete_, Active::high};
    Scoreboard<int> board{*this, "board"};
  };
  expect_pass<SharedClockBench>([](SharedClockBench& bench) -> Task {
    co_await join(bench.rst.pulse(), bench.second_rst.pulse());
    co_await bench.clk.edge();
    for (const int item : {1, 2}) bench.board.expect(item);
    bench.board.observe(1);
    co_await bench.second_rst.pulse();
    EXPECT_EQ(bench.board.outstanding(), 1U);
    co_await join(bench.rst.pulse(), bench.second_rst.pulse());
  });
}

/// Expects 1, 2, 4 and 6, and matches the even items 600 ns apart while the drain timeout is 1 us.
RunResult reset_after_slow_matches(bool is_first_item_matched) {
  return run_on_bench<FlushBench>([=](FlushBench& bench) -> Task {
    drain_limit(1_us);
    co_await bench.reset_both();
    for (const int item : {1, 2, 4, 6}) co_await bench.send_item(item);
    bench.in_order.observe(1);
    if (is_first_item_matched) bench.keyed.observe(1);
    for (const int item : {2, 4}) {
      co_await delay(600_ns);
      bench.in_order.observe(item);
      bench.keyed.observe(item);
    }
    co_await bench.rst.pulse();
  });
}

TEST(OverdueItems, TimeoutRestartsAtEachMatchOfSameKey) {
  EXPECT_EQ(reset_after_slow_matches(true).verdict, Verdict::pass);
  expect_failure(reset_after_slow_matches(false), Verdict::fail, "keyed: an item was overdue at a reset");
}

TEST(OverdueItems, FailEveryKindOfScoreboard) {
  struct AllBench : FixtureBench {
    Scoreboard<int> board{*this, "board"};
    ImageScoreboard screen{*this, "screen"};
    AudioScoreboard audio{*this, "audio", {}};
  };
  const auto reset_after_cycles = [](const std::string& name, int cycle_count) {
    return run_on_bench<AllBench>([&](AllBench& bench) -> Task {
      co_await bench.rst.pulse();
      if (name == "board") bench.board.expect(1);
      if (name == "screen") bench.screen.expect(Pixels(1'000));
      if (name == "audio") bench.audio.expect({1, 1});
      co_await bench.clk.cycles(cycle_count);
      co_await bench.rst.pulse();
      bench.check(true, "");
    });
  };
  for (const auto& [name, timeout] : {std::pair{"board", 10'000}, {"screen", 16'000}, {"audio", 10'000}}) {
    EXPECT_EQ(reset_after_cycles(name, timeout - 1).verdict, Verdict::pass) << name;
    expect_failure(reset_after_cycles(name, timeout + 1), Verdict::fail,
                   name + std::string{": an item was overdue"});
  }
}

enum class Observer : std::uint8_t { none, callback, late_callback, until, allowed_callback };

RunResult leave_other_domain_in_reset(Observer observer) {
  return run_on_bench<TwoDomainBench>([observer](TwoDomainBench& bench) -> Task {
    if (observer == Observer::late_callback) {
      co_await bench.other_rst.pulse();
      bench.other_rst.hold();
    }
    if (observer == Observer::allowed_callback) bench.other_rst.allow_unreleased();
    if (observer == Observer::until) {
      background([](Clock& clock) -> Task { co_await clock.until([] { return true; }); }(bench.other_clk));
    } else if (observer != Observer::none) {
      bench.other_clk.each_edge([] {});
    }
    co_await bench.rst.pulse();
    bench.check(true, "");
  });
}

TEST(UnreleasedResets, FailIfAnObserverNeverRan) {
  for (const Observer observer : {Observer::callback, Observer::late_callback, Observer::until})
    expect_failure(leave_other_domain_in_reset(observer), Verdict::fail, "on other_clk_i never ran");
  for (const Observer observer : {Observer::none, Observer::allowed_callback})
    EXPECT_EQ(leave_other_domain_in_reset(observer).verdict, Verdict::pass);
}

TEST(UnreleasedResets, AgentCallbackIsExemptOnlyIfNoResetIsReleased) {
  const auto get_verdict = [](bool releases_reset, bool has_own_callback) {
    return run_on_bench<TwoDomainBench>([=](TwoDomainBench& bench) -> Task {
             bench.other_clk.add_agent_callback([] {});
             if (has_own_callback) bench.other_clk.each_edge([] {});
             if (releases_reset) co_await bench.rst.pulse();
             co_await bench.clk.cycles(16);
             bench.check(true, "");
           })
        .verdict;
  };
  EXPECT_EQ(get_verdict(false, false), Verdict::pass);
  EXPECT_EQ(get_verdict(false, true), Verdict::fail);
  EXPECT_EQ(get_verdict(true, false), Verdict::fail);
}

TEST(UnreleasedResets, TestMayEndInResetAfterCallbacksRan) {
  expect_pass<FlushBench>([](FlushBench& bench) -> Task {
    co_await bench.reset_both();
    bench.rst.hold();
  });
}

}  // namespace
}  // namespace playtest::testing
