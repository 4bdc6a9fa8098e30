#include <playtest/memory.hpp>

struct MemoryBench : DemoBench {
  Memory memory{*this, "memory", Unwritten::zero};
};

PLAYTEST(MemoryBench, writes_selected_bytes) {
  memory.write(0x100, std::uint32_t{0x1122'3344}, /*strobes=*/0b0011);
  memory.compare(0x100, std::uint32_t{0x3344});
  co_return;
}
