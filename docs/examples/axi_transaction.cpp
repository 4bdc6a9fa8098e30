#include "agents/axi.hpp"

// Reads a cache line of 32 bytes, starting with the word at 0x118.
Task read_cache_line(AxiManager& cpu) {
  const AxiTransaction request{
      .address = 0x118, .beat_count = 4, .beat_size = 8, .burst = AxiBurst::wrap, .id = 1};
  const std::optional<AxiTransaction> result = co_await cpu.execute(request);
  cpu.check(result && result->response == AxiResponse::okay, "the read failed");
}
