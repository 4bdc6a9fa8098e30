#include <playtest/constraints.hpp>

struct Region {
  int start;
  int length;
};

Sequence<Region> generate_regions(int count) {
  Constrained<Region> regions{"regions"};
  const Sum start = regions.field(&Region::start, 0, 1023, /*step=*/4);
  const Sum length = regions.field(&Region::length, 1, 64);
  regions.require("fits in the buffer", start + length <= 1024);
  while (count-- > 0) co_yield regions.draw();
}
