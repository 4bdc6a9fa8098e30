#include <playtest/time.hpp>

constexpr Frequency game_frequency = 100_MHz / 3;
constexpr Time bit_time = 1_s / 115'200;
static_assert(10 * bit_time < 0.1_ms);
