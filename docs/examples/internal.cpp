#include <playtest/internal.hpp>

// The model is declared with `EXPOSE u_ram.mem`.
PLAYTEST(DemoBench, preloads_memory, .suite = Suite::nightly) {
  Internal ram{"u_ram.mem"};
  const std::vector<std::uint32_t> words{1, 2, 3};
  ram.load(words, /*first=*/16);
  co_await rst.pulse();
  check_equal(3, ram.read(18), "the last word");
}
