#include "agents/wishbone.hpp"

struct WishboneBench : DemoBench {
  WishboneManager bus{*this, "bus", clk, "wb", {.is_word_addressed = true}};
};

PLAYTEST(WishboneBench, reads_back) {
  co_await rst.pulse();
  co_await bus.write(0x10, 0xcafe);
  const std::uint32_t data = co_await bus.read(0x10);
  check_equal(0xcafe, data, "the word at 0x10");
}
