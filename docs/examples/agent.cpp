#include "agents/axi_lite.hpp"

struct ProtocolBench : DemoBench {
  AxiLiteManager host{
      *this, "host", clk, "host", {.has_coverage = true, .random_addresses = {0x1000, 0x100}}};
};

PLAYTEST(ProtocolBench, buses_follow_protocols) { co_await test_protocols(*this); }
