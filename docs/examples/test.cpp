#include <playtest/test.hpp>

struct ResetBench : Bench<Demo> {
  Clock clk{*this, dut.clk};
  Reset rst{*this, clk, dut.rst_n, Active::low};
};

PLAYTEST(ResetBench, is_idle_after_reset, .suite = Suite::nightly, .seeds = 100) {
  co_await rst.pulse();
  check(!dut.out_valid, "out_valid is high after reset");
}
