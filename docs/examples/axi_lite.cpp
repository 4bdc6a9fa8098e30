#include "agents/axi_lite.hpp"

struct AxiLiteBench : DemoBench {
  // The DUT has the ports host_awvalid_i, host_awready_o and so on.
  AxiLiteManager host{*this, "host", clk, "host"};
};

PLAYTEST(AxiLiteBench, reads_back) {
  host.idle(percent(20));
  host.stall(percent(20));
  co_await rst.pulse();
  co_await host.write(0x10, 0xcafe);
  const std::uint32_t data = co_await host.read(0x10);
  check_equal(0xcafe, data, "the word at 0x10");
}
