#include <Wires.hpp>

#include "agents/stream.hpp"
#include "lib/tests/support.hpp"

namespace playtest::testing {
namespace {

struct SinkBench : Bench<Wires> {
  Clock clk{*this, "clk", 100_MHz};
  StreamSink<int> sink{*this, "sink", clk, dut.valid_o, dut.ready_i, dut.data_o};
};

struct LoopbackBench : SinkBench {
  StreamSource<int> source{*this, "source", clk, dut.valid_i, dut.ready_o, dut.data_i};
  Scoreboard<int> board{*this, "board", source.seen, sink.seen};
};

Sequence<int> generate_counter_values(int count) {
  for (int i = 0; i < count; ++i) co_yield i % 256;
}

double measure_cycles_per_item(int idle, int stall) {
  const RunResult result = run_on_bench<LoopbackBench>([=](LoopbackBench& bench) -> Task {
    bench.source.idle(percent(idle));
    bench.sink.stall(percent(stall));
    co_await bench.source.run(generate_counter_values(4'000));
    metric("cycles", static_cast<double>(bench.clk.cycle()));
  });
  EXPECT_EQ(result.checks, 4'000U) << result.failure.message;
  return result.metrics.at("cycles") / 4'000;
}

TEST(Streams, TransferEachItemOnceAtConfiguredRate) {
  EXPECT_NEAR(measure_cycles_per_item(0, 0), 1, 0.001);
  EXPECT_NEAR(measure_cycles_per_item(50, 0), 2, 0.1);
  EXPECT_NEAR(measure_cycles_per_item(0, 75), 4, 0.2);
}

RunResult run_while_stalled(void (*inject_fault)(Wires&)) {
  return run_on_bench<SinkBench>([inject_fault](SinkBench& bench) -> Task {
    bench.sink.stall(percent(100));
    co_await bench.clk.edge();
    bench.dut.valid_i = true;
    co_await bench.clk.edge();
    inject_fault(bench.dut);
  });
}

TEST(Streams, RejectIdleProbabilityOfOne) {
  const auto body = [](LoopbackBench& bench) { return bench.source.idle(percent(100)), Task{}; };
  expect_failure(run_on_bench<LoopbackBench>(body), Verdict::error,
                 "source: idle probability must be less than 1.0, got 1");
}

TEST(Streams, RequireStableItemDuringStall) {
  expect_failure(run_while_stalled([](Wires& dut) { dut.valid_i = false; }), Verdict::fail,
                 "valid_o was deasserted");
  expect_failure(run_while_stalled([](Wires& dut) { dut.data_i = 1; }), Verdict::fail, "the item changed");
  expect_failure(run_while_stalled([](Wires&) {}), Verdict::unchecked, "no check");
}

}  // namespace
}  // namespace playtest::testing
