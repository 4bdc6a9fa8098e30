#include <playtest/random.hpp>

Sequence<int> generate_operands(int count) {
  Random random{"operands"};
  Cyclic<int> shifts{"shifts", 0, 7};
  while (count-- > 0) {
    const int operand = random.chance(percent(25)) ? random.corner(0, 255) : random.range(0, 255);
    const int sign = random.weighted<int>({{+1, 3}, {-1, 1}});
    co_yield sign*(operand << shifts.next());
  }
}
