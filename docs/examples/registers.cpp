#include <playtest/registers.hpp>

struct UartRegisters : RegisterModel {
  using RegisterModel::RegisterModel;
  Register& control = add("CONTROL", 0x0, {{"enable", 0, 1}, {"divider", 8, 8, Access::read_write, 27}});
  Register& version = add("VERSION", 0x4, {{"number", 0, 8, Access::read_only, 2}});
};

Task enable_uart(UartRegisters& registers) {
  co_await registers.test_reset_values();
  co_await registers.control.write("enable", 1);
  co_await registers.control.read();  // Checked against the mirror.
}
