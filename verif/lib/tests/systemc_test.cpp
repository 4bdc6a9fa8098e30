// Co-simulation: scheduler synchronization and the TLM bridges.
#include <map>
#include <playtest/registers.hpp>
#include <playtest/tlm.hpp>

#include "support.hpp"

namespace playtest::testing {
namespace {

using sc_core::SC_NS;

static_assert(RegisterBus<TlmInitiator>);

/// Counts the edges of its own clock, and records whether SystemC's time ever differs from the testbench's.
struct EdgeCounter : sc_core::sc_module {
  SC_HAS_PROCESS(EdgeCounter);
  explicit EdgeCounter(const sc_core::sc_module_name& name) : sc_module{name} {
    SC_METHOD(count_edge);
    sensitive << clock.posedge_event();
    dont_initialize();
  }
  void count_edge() {
    ++edge_count;
    has_time_mismatch |= sc_core::sc_time_stamp().value() != now().ps;
  }

  sc_core::sc_clock clock{"clock", 7, SC_NS};
  int edge_count = 0;
  bool has_time_mismatch = false;
};

struct SystemCBench : ClockOnlyBench {
  SystemC systemc{*this};
};

struct EdgeCounterBench : SystemCBench {
  EdgeCounter counter{"counter"};
};

TEST(SystemC, StaysSynchronizedInRepeatedRuns) {
  for (int run = 0; run < 2; ++run) {
    expect_pass<EdgeCounterBench>([](EdgeCounterBench& bench) -> Task {
      co_await bench.clk.cycles(100);
      EXPECT_EQ(bench.counter.edge_count, 1 + (1'000 / 7));
      EXPECT_FALSE(bench.counter.has_time_mismatch);
    });
  }
}

Task wait_three_edges(Clock& clock) { co_await clock.cycles(3); }

TEST(SystemC, SupportsWaitsInBothDirections) {
  expect_pass<EdgeCounterBench>([](EdgeCounterBench& bench) -> Task {
    co_await delay(2_ns);
    Task thread = bench.systemc.call([&bench] {
      sc_core::wait(13, SC_NS);
      bench.systemc.await(wait_three_edges(bench.clk));
      EXPECT_EQ(sc_core::sc_time_stamp().value(), (40_ns).ps);
      sc_core::wait(1, sc_core::SC_PS);
    });
    co_await thread;
    EXPECT_EQ(now().ps, 40'001U);
  });
}

RunResult run_in_thread(void (*function)()) {
  return run_on_bench<SystemCBench>([function](SystemCBench& bench) { return bench.systemc.call(function); });
}

TEST(SystemC, PropagatesErrorsToVerdict) {
  expect_failure(run_in_thread([] { SC_REPORT_ERROR("dma", "bad burst"); }), Verdict::fail, "bad burst");
  expect_failure(run_in_thread([] { SC_REPORT_FATAL("dma", "very bad"); }), Verdict::fail, "very bad");
  expect_failure(run_in_thread([] { throw std::runtime_error{"thrown"}; }), Verdict::fail, "thrown");
  expect_failure(run_in_thread([] { fail("raised by {}", "a thread"); }), Verdict::fail,
                 "raised by a thread");
  expect_failure(run_in_thread([] {
                   sc_core::sc_stop();
                   sc_core::wait(1, SC_NS);
                 }),
                 Verdict::fail, "sc_stop");
}

/// Connects an initiator through the bridge to a one-cycle bus, and to a stream that doubles its items.
struct BridgeBench : SystemCBench {
  struct DoublingDriver : Driver<std::uint32_t> {
    using Driver::Driver;
    Task drive(const std::uint32_t& item) override {
      co_await delay(5_ns);
      seen.write(2 * item);
    }
    AnalysisPort<std::uint32_t> seen{*this, "seen"};
  } doubler{*this, "doubler"};
  TlmInitiator initiator{"initiator", systemc};
  TlmToAgents bridge{"bridge", systemc};
  std::map<std::uint32_t, std::uint32_t> words;

  Task write(std::uint32_t address, std::uint32_t data) {
    co_await clk.edge();
    words[address] = data;
  }
  TaskOf<std::uint32_t> read(std::uint32_t address) { co_return words[address]; }

  void build_phase() override {
    initiator.socket.bind(bridge.socket);
    bridge.map_bus(0x100, 0x10, *this);
    bridge.map_source(0x200, doubler);
    bridge.map_sink(0x200, doubler.seen);
  }
};

TEST(Tlm, ForwardsWordsAndBurstsToAgents) {
  expect_pass<BridgeBench>([](BridgeBench& bench) -> Task {
    co_await bench.initiator.write(0x10c, 7);
    EXPECT_EQ(now().ps, (10_ns).ps);
    const std::uint32_t word = co_await bench.initiator.read(0x10c);
    EXPECT_EQ(word, 7U);
    Task thread = bench.systemc.call([&bench] {
      std::vector<std::uint32_t> burst{1, 2, 3};
      transport(bench.initiator.socket, tlm::TLM_WRITE_COMMAND, 0x200, burst, TlmBurst::fixed);
      transport(bench.initiator.socket, tlm::TLM_READ_COMMAND, 0x200, burst, TlmBurst::fixed);
      transport(bench.initiator.socket, tlm::TLM_WRITE_COMMAND, 0x100, burst);
    });
    co_await thread;
    EXPECT_EQ(bench.words, (decltype(bench.words){{0, 2}, {4, 4}, {8, 6}, {12, 7}}));
  });
}

TEST(Tlm, RejectsUnsupportedTransactions) {
  for (const std::uint32_t address : {0xfc, 0x102, 0x110}) {
    const RunResult result = run_on_bench<BridgeBench>(
        [address](BridgeBench& bench) { return bench.initiator.write(address, 0); });
    expect_failure(result, Verdict::fail, "TLM_ADDRESS_ERROR_RESPONSE");
  }
  tlm::tlm_generic_payload payload;
  payload.set_write();
  payload.set_data_length(3);
  serve_words(payload, {});
  EXPECT_EQ(payload.get_response_status(), tlm::TLM_BURST_ERROR_RESPONSE);
  unsigned char enables = 0;
  payload.set_byte_enable_ptr(&enables);
  serve_words(payload, {});
  EXPECT_EQ(payload.get_response_status(), tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE);
}

}  // namespace
}  // namespace playtest::testing
