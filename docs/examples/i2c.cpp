#include "agents/i2c.hpp"

// The DUT reads each line at an input, and pulls it low while an output is high.
struct EepromBench : DemoBench {
  OpenDrainLine scl{*this, dut.in_valid, [this] { return !dut.out_valid; }};
  OpenDrainLine sda{*this, dut.in_last, [this] { return !dut.out_last; }};
  Memory contents{*this, "contents"};
  I2cEeprom eeprom{*this, "eeprom", scl, sda, contents};
};

PLAYTEST(EepromBench, stores_byte_despite_clock_stretching) {
  eeprom.stretch_time = 20_us;
  co_await rst.pulse();
  co_await clk.until([this] { return contents.is_written(0); });
  contents.compare(0, std::uint8_t{42});
}
