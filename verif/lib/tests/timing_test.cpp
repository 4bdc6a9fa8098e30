// The timing rule and the ports on real RTL, with direct evaluation and with Verilator's `eval()`.
#include <Delayed.hpp>

#include "fixture_bench.hpp"

namespace playtest::testing {
namespace {

class Timing : public ::testing::TestWithParam<bool> {
 protected:
  RunRequest request{.plain_eval = GetParam()};
};
INSTANTIATE_TEST_SUITE_P(DirectAndPlain, Timing, ::testing::Bool());

TEST_P(Timing, AppliesWritesAfterEdge) {
  const auto body = [](FixtureBench& bench) -> Task {
    co_await bench.rst.pulse();
    bench.dut.d_i = 5;
    EXPECT_EQ(bench.dut.d_i, 0);
    co_await bench.clk.edge();
    EXPECT_EQ(bench.dut.q_o, 0);
    EXPECT_EQ(bench.dut.sum_o, 5) << "combinational outputs are settled before the edge";
    co_await bench.clk.edge();
    EXPECT_EQ(bench.dut.q_o, 5);
    bench.dut.d_i = 7;
    co_await settled();
    EXPECT_EQ(bench.dut.sum_o, 12);
    bench.rst.hold();
    co_await settled();
    EXPECT_EQ(bench.dut.q_o, 0) << "an asynchronous reset needs no edge";
  };
  expect_pass<FixtureBench>(body, request);
}

struct DividedClockBench : FixtureBench {
  Clock other{*this, dut.other_clk_i, 50_MHz};
  Clock both{*this, dut.both_edges_clk_i, 100_MHz / 3, 5_ns};
  Clock divided{*this, dut.divided_clk_o};
};

struct MultiClockBench : FixtureBench {
  Clock other{*this, dut.other_clk_i, 50_MHz};
  Clock both{*this, dut.both_edges_clk_i, 100_MHz / 3};
};

TEST_P(Timing, SamplesOldValuesAtCoincidentEdges) {
  const auto body = [](MultiClockBench& bench) -> Task {
    co_await bench.rst.pulse();
    co_await bench.other.edge();
    for (int i = 0; i < 100; ++i) {
      const int q = bench.dut.q_o;
      const int other_q = bench.dut.other_q_o;
      bench.dut.d_i = bench.random.range(0, 255);
      co_await bench.clk.edge();
      EXPECT_EQ(bench.dut.other_q_o, q);
      EXPECT_EQ(bench.dut.back_q_o, other_q);
      bench.dut.d_i = bench.random.range(0, 255);
      co_await bench.other.edge();
    }
  };
  expect_pass<MultiClockBench>(body, request);
}

TEST_P(Timing, EvaluatesUsedFallingEdges) {
  const auto body = [](MultiClockBench& bench) -> Task {
    for (int i = 1; i < 20; ++i) {
      co_await bench.both.edge();
      bench.dut.d_i = i;
      co_await bench.both.falling_edge();
      bench.dut.d_i = 99;
      co_await settled();
      EXPECT_EQ(bench.dut.falling_q_o, i);
    }
  };
  expect_pass<MultiClockBench>(body, request);
}

TEST_P(Timing, FollowsTimingRuleOnDividedClock) {
  const auto body = [](DividedClockBench& bench) -> Task {
    co_await bench.rst.pulse();
    co_await bench.divided.cycles(2);
    for (int i = 1; i < 20; ++i) {
      bench.dut.d_i = i;
      co_await bench.divided.edge();
      EXPECT_FALSE(bench.dut.divided_clk_o);
      EXPECT_EQ(bench.dut.divided_q_o, i - 1);
    }
  };
  expect_pass<DividedClockBench>(body, request);
}

Task write_at_edge(FixtureBench& bench, int value) {
  co_await bench.clk.edge();
  bench.dut.d_i = value;
}

TEST_P(Timing, RejectsOrderDependentWrites) {
  for (const auto& [first, second] : {std::pair{0, 1}, {1, 0}, {1, 2}}) {
    const auto body = [first, second](FixtureBench& bench) {
      return join(write_at_edge(bench, first), write_at_edge(bench, second));
    };
    expect_failure(run_on_bench<FixtureBench>(body, request), Verdict::fail,
                   "d_i: two tasks wrote different values");
  }
  const auto write_equal_then_override = [](FixtureBench& bench) -> Task {
    co_await join(write_at_edge(bench, 1), write_at_edge(bench, 1));
    bench.dut.d_i = 2;
    co_await bench.clk.edge();
    EXPECT_EQ(bench.dut.d_i, 2);
  };
  expect_pass<FixtureBench>(write_equal_then_override, request);
}

TEST_P(Timing, SkipsMonitorsDuringReset) {
  const auto body = [](FixtureBench& bench) -> Task {
    static int call_count = 0;
    call_count = 0;
    bench.clk.each_edge([] { ++call_count; });
    co_await bench.rst.pulse(10);
    EXPECT_EQ(call_count, 1);
    co_await bench.clk.until(bench.dut.divided_clk_o);
    EXPECT_EQ(bench.clk.cycle(), 12U);
  };
  expect_pass<FixtureBench>(body, request);
}

TEST_P(Timing, SharesResetBetweenClocks) {
  struct SharedResetBench : Bench<Fixture> {
    Clock clk{*this, dut.clk_i};
    Clock other{*this, "other", 1_MHz};
    Reset rst{*this, {&clk, &other}, dut.rst_ni, Active::low};
  };
  const auto body = [](SharedResetBench& bench) -> Task {
    EXPECT_TRUE(bench.other.is_in_reset());
    co_await bench.rst.pulse(10);
    EXPECT_EQ(bench.clk.cycle(), 11U);
    EXPECT_FALSE(bench.other.is_in_reset());
  };
  expect_pass<SharedResetBench>(body, request);
}

TEST(DesignsWithDelays, EvaluateBetweenEdges) {
  struct DelayedBench : Bench<Delayed> {
    Clock clk{*this, dut.clk_i, 100_MHz};
  };
  expect_pass<DelayedBench>([](DelayedBench& bench) -> Task {
    co_await bench.clk.cycles(2);
    bench.dut.d_i = 9;
    co_await when([&] { return bench.dut.q_o == 9; });
    EXPECT_EQ(now(), 33_ns);
  });
}

TEST(DesignsWithDelays, RejectClockFinerThanTimescale) {
  struct CoarseTimescaleBench : Bench<Delayed> {
    Clock clk{*this, dut.clk_i, 1_GHz};
  };
  expect_failure(run_on_bench<CoarseTimescaleBench>([](CoarseTimescaleBench&) -> Task { co_return; }),
                 Verdict::error, "needs a time precision of 100ps, but the design's `timescale gives 1ns");
}

enum class PacketKind : std::uint8_t { read = 0, write = 2 };
struct ModelPacket {
  int offset;
  std::array<int, 2> nibbles;
  PacketKind kind;
};

TEST(Ports, TransferEveryValueType) {
  static_assert(Fixture::Offset == -3);
  expect_pass<FixtureBench>([](FixtureBench& bench) -> Task {
    const auto wide = bench.random.wide<128>();
    const ModelPacket packet{.offset = -64, .nibbles = {3, 12}, .kind = PacketKind::write};
    bench.dut.signed_i = 2047;
    bench.dut.wide_i = wide;
    bench.dut.packet_i = packet;
    bench.dut.table_i[1][2] = 11;
    bench.dut.delete_ = true;
    bench.dut.d_i = 2;
    co_await settled();
    EXPECT_EQ(bench.dut.negated_o, -2047);
    EXPECT_EQ(bench.dut.inverted_o.get().get(40, 64), ~wide.get(40, 64));
    EXPECT_EQ(bench.dut.packet_i.bits(), 0b10'1000000'1100'0011U);
    EXPECT_EQ(describe(bench.dut.packets_o.get()[4]),
              "kind = Write, offset = -64, nibbles[0] = 3, nibbles[1] = 12");
    EXPECT_TRUE(are_values_equal(bench.dut.packets_o.as<std::array<ModelPacket, 5>>()[4], packet));
    EXPECT_EQ(bench.dut.corner_o, 11);
    EXPECT_TRUE(bench.dut.odd_name);
    EXPECT_EQ(bench.dut.rom_o, 0x32);
  });
}

RunResult run_port_action(const std::function<void(FixtureBench&)>& action) {
  return run_on_bench<FixtureBench>([&](FixtureBench& bench) -> Task {
    bench.dut.signed_i = 1000;
    co_await settled();
    action(bench);
  });
}

TEST(Ports, ReportOutOfRangeValueWithPortName) {
  const auto expect_port_error = [](const std::function<void(FixtureBench&)>& action, std::string_view text) {
    expect_failure(run_port_action(action), Verdict::fail, text);
  };
  expect_port_error([](auto& bench) { bench.dut.d_i = 256; }, "d_i: 256 does not fit in 8 unsigned bits");
  expect_port_error([](auto& bench) { bench.dut.d_i = -1; }, "d_i: -1 does not fit");
  expect_port_error([](auto& bench) { bench.dut.d_i.set_bits(0x1ff); }, "d_i: 511 does not fit");
  expect_port_error([](auto& bench) { bench.dut.signed_i = 2048; },
                    "signed_i: 2048 does not fit in 12 signed bits");
  expect_port_error([](auto& bench) { bench.dut.delete_ = 2; }, "delete: 2 does not fit");
  expect_port_error([](auto& bench) { bench.dut.packet_i = ModelPacket{.nibbles = {16, 0}}; },
                    "packet_i: 16 does not fit");
  expect_port_error([](auto& bench) { std::ignore = bench.dut.negated_o.template as<std::int8_t>(); },
                    "negated_o: -1000 does not fit");
  expect_port_error([](auto& bench) { bench.dut.clk_i = false; }, "clk_i: a Clock drives this port");
}

TEST(Ports, CompareAndPrintWideValues) {
  const auto compare_with_wrong_msb = [](FixtureBench& bench) {
    bench.check_equal(Bits<128>{~0ULL}.set(64, 63, ~0ULL >> 1), bench.dut.inverted_o, "the word");
  };
  expect_failure(
      run_port_action(compare_with_wrong_msb), Verdict::fail,
      "expected 0x7fffffff_ffffffff_ffffffff_ffffffff   got 0xffffffff_ffffffff_ffffffff_ffffffff");
}

}  // namespace
}  // namespace playtest::testing
