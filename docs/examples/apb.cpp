#include "agents/apb.hpp"

struct ApbBench : DemoBench {
  // The ports psel, penable and so on have no prefix.
  ApbRequester apb{*this, "apb", clk, ""};
};

PLAYTEST(ApbBench, reads_back) {
  co_await rst.pulse();
  co_await apb.write(0x10, 0xcafe);
  const std::uint32_t data = co_await apb.read(0x10);
  check_equal(0xcafe, data, "the word at 0x10");
}
