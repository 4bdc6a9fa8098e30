#include <playtest/clock.hpp>

struct ClockedBench : Bench<Demo> {
  Clock clk{*this, dut.clk};                   // The frequency comes from design.toml.
  Clock bit_clk{*this, dut.bclk};              // Follows a clock that the DUT generates.
  Clock core_clk{*this, dut.core};             // Follows an entry of [internal_clocks].
  Clock sample_clk{*this, "samples", 48_kHz};  // Drives no port.
  Reset rst{*this, clk, dut.rst_n, Active::low};
};

PLAYTEST(ClockedBench, acknowledges_within_ten_cycles) {
  co_await rst.pulse(8);
  const std::uint64_t start_cycle = clk.cycle();
  dut.req = true;
  co_await clk.until(dut.ack);
  check(clk.cycle() - start_cycle <= 10, "ack took {} cycles", clk.cycle() - start_cycle);
}
