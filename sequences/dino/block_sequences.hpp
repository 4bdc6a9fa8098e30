// Stimulus for Dino's blocks.
#pragma once

#include "models/dino/renderer.hpp"
#include "models/dino/sensor.hpp"
#include "playtest/sequence.hpp"

namespace dino {

using namespace playtest;

/// Yields `count` items. `make_item` randomizes each from its own random stream.
template <class T>
Sequence<T> generate_items(int count, T (*make_item)(Random&)) {
  const Random stream{"items"};
  for (int index = 0; index < count; ++index) {
    Random random = stream.derive_stream(index);
    co_yield make_item(random);
  }
}

/// One cycle of the LFSR.
struct LfsrCycle {
  bool load = false;
  std::uint16_t seed = 0;
  bool draw = false;
};

inline LfsrCycle make_random_lfsr_cycle(Random& random) {
  return {random.chance(percent(10)),
          random.pick<std::uint16_t>({random.corner<std::uint16_t>(0, 0xFFFF), random.any<std::uint16_t>()}),
          random.chance(percent(70))};
}

struct Division {
  int dividend = 0;
  int divisor = 1;
  int idle_cycles = 0;  // Cycles until the next division.
};

inline Division make_random_division(Random& random) {
  const int divisor = random.pick({random.corner(1, 1023), random.range(1, 1023), random.range(1, 40)});
  const int multiple = std::clamp(random.below(2048) / divisor * divisor + random.range(-1, 0), 0, 2047);
  return {random.pick({random.corner(0, 2047), random.below(2048), multiple}), divisor,
          random.pick({0, 0, 1, 6})};
}

struct CollisionCase {
  int dino_y = dino_ground_y;
  bool ducking = false;
  bool present = true;
  ScrollingObject obstacle;

  [[nodiscard]] bool is_hit() const { return present && has_collision(dino_y, ducking, obstacle); }
};

inline CollisionCase make_random_collision_case(Random& random) {
  CollisionCase item{.dino_y = random.range(20, 110),
                     .ducking = random.chance(percent(25)),
                     .present = random.chance(percent(95)),
                     .obstacle = {}};
  ScrollingObject& obstacle = item.obstacle;
  obstacle.kind = random.pick({ObjectKind::small_cactus, ObjectKind::large_cactus, ObjectKind::bird});
  obstacle.count = obstacle.kind == ObjectKind::bird ? 1 : random.range(1, 3);
  obstacle.y = std::clamp(item.dino_y + random.range(-52, 46), 0, 127);
  obstacle.position = subpixels_per_pixel * random.pick({random.range(20 - obstacle.get_width(), 66),
                                                         random.range(-75, field_width)});
  return item;
}

/// Moves an obstacle away from the dino in a random direction, and yields the first position that misses and
/// the last that hits, `count` times.
inline Sequence<CollisionCase> generate_near_misses(int count) {
  const Random stream{"grazes"};
  for (int index = 0; count > 0; ++index) {
    Random random = stream.derive_stream(index);
    CollisionCase item = make_random_collision_case(random);
    if (!item.is_hit()) continue;
    const int direction = random.pick({-1, 1});
    const bool horizontal = random.chance(percent(50));
    CollisionCase miss = item;
    while (miss.is_hit()) {
      item = miss;
      (horizontal ? miss.obstacle.position : miss.obstacle.y) +=
          horizontal ? direction * subpixels_per_pixel : direction;
    }
    if (miss.obstacle.y < 0 || miss.obstacle.y > 127) continue;
    co_yield miss;
    co_yield item;
    --count;
  }
}

/// An interval of a game, as the inputs of the score block.
struct ScoreInterval {
  int speed = 0;
  int frames = 0;
  bool record = false;  // Updates the high score after the last frame.
  bool clear = false;   // Clears the score after that.
};

inline ScoreInterval make_random_score_interval(Random& random) {
  const int speed = random.pick({random.range(6144, max_speed), 8192});
  return {speed, random.corner(0, 3000), random.chance(percent(60)), random.chance(percent(40))};
}

/// Returns a random sprite rectangle. Its position is biased to cross or touch an edge of the field.
inline SpriteSlot make_random_slot(Random& random) {
  if (random.chance(percent(10))) return {};
  const int height = random.pick({random.range(1, 20), random.corner(0, 63)});
  const int width =
      std::min(random.pick({random.range(1, 60), random.corner(0, sheet_width)}), 1200 / std::max(height, 1));
  const auto pick_coordinate = [&](int length, int limit, int max_magnitude) {
    const int at_edge = random.pick({-length, 0, limit - length, limit}) + random.range(-1, 1);
    const int over_edge = random.pick({0, limit}) - random.range(0, length);
    return random.weighted<int>({{at_edge, 2},
                                 {over_edge, 2},
                                 {random.below(limit), 3},
                                 {random.range(-max_magnitude, max_magnitude - 1), 1}});
  };
  return {random.range(0, sheet_width - width),      random.range(0, sheet_height - height),    width, height,
          pick_coordinate(width, field_width, 1024), pick_coordinate(height, field_height, 256)};
}

inline Scene make_random_scene(Random& random) {
  Scene slots;
  for (SpriteSlot& slot : slots) slot = make_random_slot(random);
  return slots;
}

/// Returns an upper bound on the painter's work: every layer at its largest, with four of the widest
/// obstacle. Even the narrowest obstacles are 239 pixels apart, so at most four are visible.
inline Scene make_worst_case_scene() {
  Scene slots = make_scene(Game{});
  slots[stars_layer] = slots[stars_layer + 1] = {558, 24, 9, 9, 210, 24};
  slots[moon_layer] = {72, 74, 24, 24, 500, 26};
  for (int i = 0; i < 6; ++i)
    slots[clouds_layer + i] =
        make_object_slot({.kind = ObjectKind::cloud, .y = 30, .position = 100 * i * subpixels_per_pixel}, 0);
  for (int i = 0; i < 4; ++i) {
    slots[obstacles_layer + i] = make_object_slot(
        {.kind = ObjectKind::large_cactus, .y = 90, .count = 3, .position = 160 * i * subpixels_per_pixel},
        0);
  }
  slots[dino_layer] = {176, 24, 59, 47, dino_x, dino_ground_y};
  slots[high_label_layer] = {268, 74, 20, 13, 490, 6};
  write_number(slots, high_score_layer, max_points, 516);
  slots[game_over_layer] = {396, 74, 168, 28, 236, 44};
  slots[lives_layer] = {288, 74, 108, 11, 84, 7};
  return slots;
}

/// A painted buffer that crosses into the video clock domain.
struct BufferSwap {
  int night_rate = 0;
  int paint_cycles = 0;  // Cycles before the swap.
};

inline BufferSwap make_random_buffer_swap(Random& random) { return {random.below(64), random.below(12)}; }

/// The values of all the player's inputs.
struct ControlInputs {
  Motion buttons, sensor;
  bool use_sensor = false;
  std::uint16_t seed = 0;
};

/// How long the reset button is pressed, and then released.
struct ResetPulse {
  int asserted_ps = 0;
  int released_ps = 0;
};

inline ResetPulse make_random_reset_pulse(Random& random) {
  return {random.pick({random.range(1, 10'000), random.range(1, 3'000'000)}),
          random.range(5'000'000, 8'000'000)};
}

}  // namespace dino
