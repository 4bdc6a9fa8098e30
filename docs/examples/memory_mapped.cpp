#include "agents/memory_mapped.hpp"

// This works with the manager of any memory-mapped protocol.
Task copy_bytes(MemoryMappedManager& bus, std::uint64_t source, std::uint64_t destination,
                std::size_t count) {
  const std::vector<std::uint8_t> bytes = co_await bus.read_bytes(source, count);
  co_await bus.write_bytes(destination, bytes);
}
