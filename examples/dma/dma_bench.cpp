#include <Dma.hpp>
#include <DmaRegisters.hpp>
#include <playtest/playtest.hpp>

#include "agents/axi.hpp"
#include "agents/axi_lite.hpp"

using namespace playtest;

struct DmaBench : Bench<Dma> {
  Clock clk{*this, dut.clk_i};
  Reset rst{*this, clk, dut.rst_ni, Active::low};
  Memory memory{*this, "memory", Unwritten::random};
  AxiSubordinate ram{*this, "ram", clk, "m_axi", memory};
  AxiLiteManager host{*this, "host", clk, "s_axil"};
  DmaRegisters registers{*this, "registers", host};
};

PLAYTEST(DmaBench, copies_across_4k_boundary) {
  ram.stall(percent(30));
  co_await rst.pulse();
  co_await registers.source.write(0x0ff0);
  co_await registers.destination.write(0x8fc8);
  co_await registers.length.write(256);
  co_await registers.control.start.write(1);
  co_await clk.until(dut.irq_o);
  for (int i = 0; i < 256; i += 4) memory.compare(0x0ff0 + i, memory.read(0x8fc8 + i));
}

PLAYTEST(DmaBench, registers_match_rdl) {
  co_await rst.pulse();
  co_await registers.test_reset_values();
  co_await registers.test_access();
}

PLAYTEST(DmaBench, buses_follow_protocols) { co_await test_protocols(*this); }
