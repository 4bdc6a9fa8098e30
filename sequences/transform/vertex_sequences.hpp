// Vertices, as the words of a stream, and the parameters of transforms.
#pragma once

#include <playtest/sequence.hpp>

#include "models/transform/geometry.hpp"
#include "models/transform/isa.hpp"

namespace transform {

/// Returns a corner value or a number of random magnitude, with equal probability.
inline Fixed draw_full_range_number(playtest::Random& random) {
  if (random.chance(playtest::percent(50))) return random.corner(INT32_MIN, INT32_MAX);
  return random.any<Fixed>() >> random.below(24);
}

inline Vertex draw_full_range_vertex(playtest::Random& random) {
  return {draw_full_range_number(random), draw_full_range_number(random), draw_full_range_number(random)};
}

/// Returns a vertex with each coordinate in [-limit, limit].
inline Vertex draw_bounded_vertex(playtest::Random& random, Fixed limit) {
  return {random.range(-limit, limit), random.range(-limit, limit), random.range(-limit, limit)};
}

inline Vertex draw_unit_vector(playtest::Random& random) {
  Vertex vector = draw_bounded_vertex(random, fixed_one);
  vector[random.below(3)] |= 1;
  const double length = std::hypot(vector[0], vector[1], vector[2]);
  for (Fixed& coordinate : vector)
    coordinate = static_cast<Fixed>(std::lround(coordinate / length * fixed_one));
  return vector;
}

/// Returns typical parameters, for which no stage saturates on coordinates in [-1000, 1000].
inline TransformParameters draw_in_range_parameters(playtest::Random& random, RotationAxis about) {
  return {draw_bounded_vertex(random, 4 * fixed_one), draw_bounded_vertex(random, 1'000 * fixed_one),
          random.range(-max_angle, max_angle), about, draw_unit_vector(random)};
}

inline TransformParameters draw_full_range_parameters(playtest::Random& random, RotationAxis about) {
  return {draw_full_range_vertex(random), draw_full_range_vertex(random), draw_full_range_number(random),
          about, draw_unit_vector(random)};
}

/// Each axis with the angles beside it, the middle of each quadrant, and angles of more than half a turn.
inline constexpr std::array<Angle, 17> corner_angles{
    0,         1,       -1,       51'472,   102'943,  102'944,    154'416,        max_angle, max_angle + 1,
    INT32_MAX, -51'472, -102'943, -102'944, -154'416, -max_angle, -max_angle - 1, INT32_MIN};

inline constexpr std::array<Fixed, 7> corner_numbers{INT32_MIN, -fixed_one, -1, 0, 1, fixed_one, INT32_MAX};

inline playtest::Sequence<Word> generate_in_range_vertices(int count) {
  playtest::Random random{"tame_vertices"};
  for (int i = 0; i < 3 * count; ++i) co_yield random.range(-1'000 * fixed_one, 1'000 * fixed_one);
}

inline playtest::Sequence<Word> generate_full_range_vertices(int count) {
  playtest::Random random{"wild_vertices"};
  for (int i = 0; i < 3 * count; ++i) co_yield draw_full_range_number(random);
}

/// Generates each corner number on all three axes, and then the eight extreme vertices.
inline playtest::Sequence<Word> generate_corner_vertices() {
  for (int i = 0; i < 3 * std::ssize(corner_numbers); ++i) co_yield corner_numbers[i / 3];
  for (int i = 0; i < 3 * 8; ++i) co_yield (i / 3 >> i % 3) % 2 == 0 ? INT32_MIN : INT32_MAX;
}

inline playtest::Sequence<Word> generate_endless_words() {
  playtest::Random random{"endless_words"};
  for (;;) co_yield random.any<Word>();
}

}  // namespace transform
