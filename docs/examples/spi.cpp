#include "agents/spi.hpp"

struct BootBench : DemoBench {
  Memory contents{*this, "contents"};
  // The ports flash_sck, flash_cs_n, flash_mosi and flash_miso.
  SpiFlash flash{*this, "flash", "flash", contents};
};

PLAYTEST(BootBench, starts_with_read_command) {
  contents.load_hex(design_file("boot.hex"));
  flash.seen.connect(
      [this](const SpiTransfer& transfer) { check_equal(0x03, transfer.mosi.at(0), "the command"); });
  co_await rst.pulse();
  co_await clk.cycles(10'000);
}
