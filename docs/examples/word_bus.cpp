#include "agents/word_bus.hpp"

// This works with a WishboneManager or an AhbManager.
Task write_wrapping_burst(WordBusManager& bus) {
  const BusBurst burst{.write = true, .address = 0x18, .data = {1, 2, 3, 4}, .wraps = true};
  const std::optional<BusBurst> result = co_await bus.execute(burst);
  bus.check(result && !result->error, "the burst failed");
}
