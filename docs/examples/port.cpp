#include <playtest/port.hpp>

// Port and InputPort refer to a port of any width.
void drive_all_ones(InputPort& port) { port.set_bits(~0ULL >> (64 - port.width())); }

PLAYTEST(DemoBench, registers_input) {
  co_await rst.pulse();
  dut.d = 0x5a;
  drive_all_ones(dut.in_data);
  co_await clk.cycles(2);
  check(dut.q.get() == 0x5a, "{} is {}", dut.q.get_port_name(), dut.q.hex());
}
