#include <playtest/tlm.hpp>

#include "agents/stream.hpp"

struct TlmBench : DemoBench {
  StreamSource<std::uint32_t> in{*this, "in", clk, dut.in_valid, dut.in_ready, dut.in_data};
  StreamSink<std::uint32_t> out{*this, "out", clk, dut.out_valid, dut.out_ready, dut.out_data};
  SystemC systemc{*this};
  TlmInitiator host{"host", systemc};
  TlmToAgents bridge{"bridge", systemc};

  TlmBench() {
    bridge.map_source(0x0, in);
    bridge.map_sink(0x4, out.seen);
    host.socket.bind(bridge.socket);
  }
};

PLAYTEST(TlmBench, echoes_word) {
  co_await rst.pulse();
  co_await host.write(0x0, 42);
  const std::uint32_t data = co_await host.read(0x4);
  check_equal(42, data, "the echoed word");
}
