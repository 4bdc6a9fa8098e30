#include "agents/uart.hpp"

struct EchoBench : DemoBench {
  UartSource tx{*this, "tx", dut.rxd, 115'200};
  UartMonitor rx{*this, "rx", dut.txd, 115'200};
  Scoreboard<std::uint8_t> board{*this, "board", tx.sent | get_uart_byte, rx.seen};
};

PLAYTEST(EchoBench, ignores_glitch) {
  drain_limit(1_ms);
  co_await rst.pulse();
  const UartFrame glitch{.shape = UartFrame::Shape::glitch, .low = 100};
  const UartFrame frame{.data = 0x55};
  co_await tx.send(glitch);
  co_await tx.send(frame);
}
