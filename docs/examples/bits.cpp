#include <playtest/bits.hpp>

Bits<128> swap_halves(const Bits<128>& block) {
  return Bits<128>{}.set(0, 64, block.get(64, 64)).set(64, 64, block.get(0, 64));
}
