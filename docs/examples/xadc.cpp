#include "agents/xadc.hpp"

struct KnobBench : DemoBench {
  Xadc xadc{
      *this, "xadc", clk, /*address=*/0x13, dut.eoc, {dut.den, dut.dwe, dut.daddr, dut.drdy, dut.drp_do}};
};

PLAYTEST(KnobBench, reads_conversion) {
  co_await rst.pulse();
  const Conversion conversion{.code = 2048};
  co_await xadc.send(conversion);
  co_await clk.cycles(100);
  check_equal(128, dut.q, "the knob position");
}
