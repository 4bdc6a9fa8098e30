#include <AxiLiteWires.hpp>
#include <playtest/registers.hpp>

#include "agents/axi_lite.hpp"
#include "lib/tests/support.hpp"

namespace playtest::testing {
namespace {

static_assert(RegisterBus<AxiLiteManager>);

struct AxiLiteBench : Bench<AxiLiteWires> {
  Clock clk{*this, "clk", 100_MHz};
};

/// A manager and a memory model with random ready signals and pipelined requests. A write to 0xff returns
/// DECERR.
struct ManagerBench : AxiLiteBench {
  AxiLiteManager manager{*this, "manager", clk, PLAYTEST_AXI_LITE_PINS(dut.s_)};
  std::array<std::uint32_t, 256> memory{};
  std::deque<std::uint32_t> addresses, data, reads;
  std::array<int, 4> valid_cycle_counts{};  // Indexed by 2 * awvalid + wvalid.

  Task run_phase() override {
    for (;; co_await clk.edge()) {
      ++valid_cycle_counts[(2 * dut.s_awvalid_i) + dut.s_wvalid_i];
      respond_to_writes();
      respond_to_reads();
      if (dut.s_awvalid_i && dut.s_awready_o) addresses.push_back(dut.s_awaddr_i);
      if (dut.s_wvalid_i && dut.s_wready_o) data.push_back(dut.s_wdata_i);
      if (dut.s_arvalid_i && dut.s_arready_o) reads.push_back(dut.s_araddr_i);
      for (auto* ready : {&dut.s_awready_o, &dut.s_wready_o, &dut.s_arready_o})
        *ready = random.chance(percent(70));
    }
  }
  void respond_to_writes() {
    if (dut.s_bvalid_o && !dut.s_bready_i) return;
    dut.s_bvalid_o = !addresses.empty() && !data.empty();
    if (addresses.empty() || data.empty()) return;
    dut.s_bresp_o = addresses.front() == 0xff ? 3 : 0;
    memory[addresses.front()] = data.front();
    addresses.pop_front();
    data.pop_front();
  }
  void respond_to_reads() {
    if (dut.s_rvalid_o && !dut.s_rready_i) return;
    dut.s_rvalid_o = !reads.empty();
    if (reads.empty()) return;
    dut.s_rdata_o = memory[reads.front()];
    reads.pop_front();
  }

  Task write_and_read(std::uint32_t address) {
    for (int i = 0; i < 100; ++i) {
      const auto word = random.any<std::uint32_t>();
      co_await manager.write(address, word);
      const std::uint32_t read = co_await manager.read(address);
      check_equal(word, read, "the word read");
    }
  }
};

TEST(AxiLite, RoutesResponsesToConcurrentCallers) {
  expect_pass<ManagerBench>([](ManagerBench& bench) -> Task {
    bench.manager.idle(percent(30));
    bench.manager.stall(percent(60));
    int transfer_count = 0;
    bench.manager.monitor.responded.connect([&](const AxiLiteTransfer&) { ++transfer_count; });
    co_await join(bench.write_and_read(4), bench.write_and_read(8), bench.write_and_read(12));
    EXPECT_EQ(transfer_count, 600);
    for (const int cycles : bench.valid_cycle_counts) EXPECT_GT(cycles, 20);
  });
}

TEST(AxiLite, FailsOnErrorResponse) {
  expect_failure(run_on_bench<ManagerBench>([](ManagerBench& bench) { return bench.manager.write(0xff, 1); }),
                 Verdict::fail, "AXI4-Lite write to 0xff returned DECERR, expected OKAY");
}

struct MonitorBench : AxiLiteBench {
  AxiLiteMonitor monitor{*this, "monitor", clk, PLAYTEST_AXI_LITE_PINS(dut.s_)};
};

/// One function for each clock cycle, which drives the pins.
using Steps = std::vector<void (*)(AxiLiteWires&)>;

void expect_violation(const Steps& steps, std::string_view text) {
  const RunResult result = run_on_bench<MonitorBench>([&steps](MonitorBench& bench) -> Task {
    for (const auto step : steps) {
      step(bench.dut);
      co_await bench.clk.edge();
    }
  });
  expect_failure(result, Verdict::fail, text);
}

void accept_read(AxiLiteWires& dut) { dut.s_arvalid_i = true, dut.s_arready_o = true; }
void respond_to_read(AxiLiteWires& dut) {
  dut.s_arvalid_i = false;
  dut.s_rvalid_o = true;
}

TEST(AxiLite, RequiresStablePayloadOnEachChannel) {
  expect_violation({[](auto& dut) { dut.s_awvalid_i = true; }, [](auto& dut) { dut.s_awvalid_i = false; }},
                   "s_awvalid_i was deasserted");
  expect_violation({[](auto& dut) { dut.s_wvalid_i = true; }, [](auto& dut) { dut.s_wstrb_i = 1; }},
                   "changed");
  expect_violation({[](auto& dut) { dut.s_arvalid_i = true; }, [](auto& dut) { dut.s_araddr_i = 1; }},
                   "changed");
  expect_violation({accept_read, respond_to_read, [](auto& dut) { dut.s_rdata_o = 1; }}, "changed");
  expect_violation({accept_read, respond_to_read, [](auto& dut) { dut.s_rvalid_o = false; }},
                   "s_rvalid_o was deasserted");
}

TEST(AxiLite, RequiresOneLegalResponsePerRequest) {
  expect_violation({[](auto& dut) { dut.s_arvalid_i = true, dut.s_arready_o = true, dut.s_rvalid_o = true; }},
                   "s_rvalid_o is high before");
  expect_violation({[](auto& dut) { dut.s_awvalid_i = true, dut.s_awready_o = true; },
                    [](auto& dut) { dut.s_bvalid_o = true; }},
                   "s_bvalid_o is high before");
  expect_violation({accept_read, [](auto& dut) { dut.s_rvalid_o = true, dut.s_rresp_o = 1; }}, "EXOKAY");
  expect_violation({accept_read, [](auto& dut) { dut.s_arvalid_i = false; }}, "still outstanding");
}

}  // namespace
}  // namespace playtest::testing
