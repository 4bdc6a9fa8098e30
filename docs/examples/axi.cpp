#include "agents/axi.hpp"

struct AxiBench : DemoBench {
  Memory memory{*this, "memory", Unwritten::zero};
  AxiManager cpu{*this, "cpu", clk, "s_axi"};
  AxiSubordinate ram{*this, "ram", clk, "m_axi", memory};
};

PLAYTEST(AxiBench, writes_through_to_memory) {
  ram.stall(percent(30));
  ram.reorder_responses();
  co_await rst.pulse();
  const std::vector<std::uint8_t> payload(5'000, 0xa5);
  co_await cpu.write_bytes(0xff1, payload);
  memory.expect_bytes(0xff1, payload);
}
