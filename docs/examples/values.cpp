#include <playtest/values.hpp>

struct Point {
  int x;
  int y;
};

PLAYTEST(DemoBench, compares_structs) {
  const Point expected{3, 4};
  const Point actual{3, 5};
  check(is_within_tolerance(expected, actual, 1), "{} is too far from {}", actual, expected);
  log("the point is {}", describe(actual));
  co_return;
}
