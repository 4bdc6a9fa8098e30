#include <playtest/task.hpp>

struct ConcurrentBench : DemoBench {
  Task toggle_request() {
    for (;;) {
      dut.req = !dut.req;
      co_await clk.cycles(4);
    }
  }
};

PLAYTEST(ConcurrentBench, acknowledges_before_error) {
  co_await rst.pulse();
  const Job toggling = background(toggle_request());
  const std::size_t first_index = co_await race(clk.until(dut.ack), clk.until(dut.error));
  check_equal(0, first_index, "the index of the first event");
  toggling.cancel();
  co_await within(1_us, clk.until(dut.in_ready));
}
