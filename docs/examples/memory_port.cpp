#include "agents/memory_port.hpp"

struct ProcessorBench : DemoBench {
  Memory memory{*this, "memory", Unwritten::zero};
  MemoryPortResponder instructions{*this, "instructions", clk, "instr", memory};
  MemoryPortResponder data{*this, "data", clk, "data", memory};
};

PLAYTEST(ProcessorBench, runs_program) {
  memory.load_elf(design_file("program.elf"));
  data.stall(percent(30));
  co_await rst.pulse();
  co_await clk.until([this] { return memory.is_written(0x2000); });
  memory.compare(0x2000, 42U);
}
