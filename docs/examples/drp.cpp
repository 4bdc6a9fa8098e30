#include "agents/drp.hpp"

struct DrpBench : DemoBench {
  DrpResponder drp{
      *this, "drp", clk, {dut.den, dut.dwe, dut.daddr, dut.drdy, dut.drp_do}, [](DrpAccess& access) {
        if (!access.write) access.data = 0x1234;
      }};

  DrpBench() { drp.latency(1, 8); }
};
