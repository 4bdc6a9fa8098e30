#include "agents/ahb.hpp"

struct AhbBench : DemoBench {
  Memory memory{*this, "memory"};
  AhbManager cpu{*this, "cpu", clk, "s"};
  AhbSubordinate ram{*this, "ram", clk, "m", memory};
};

PLAYTEST(AhbBench, forwards_write) {
  ram.stall(percent(50));
  co_await rst.pulse();
  co_await cpu.write(0x10, 0xcafe);
  memory.compare(0x10, 0xcafeU);
}
