#include "agents/buttons.hpp"

struct DebounceBench : DemoBench {
  Buttons buttons{
      *this, "buttons", {&dut.jump, &dut.duck}, Bounce{.most = 5, .longest = 100_us}, Active::low};
};

PLAYTEST(DebounceBench, counts_one_press) {
  co_await rst.pulse();
  co_await buttons.press(0b10, /*hold=*/10_ms, /*gap=*/10_ms);
  check_equal(1, dut.count, "the number of presses");
}
