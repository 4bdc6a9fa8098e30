// Reference models of the transform: bit-exact in Q16.16, and in double precision.
#pragma once

#include <algorithm>

#include "models/transform/cordic.hpp"

namespace transform {

using Fixed = std::int32_t;
inline constexpr Fixed fixed_one = 1 << 16;
using Vertex = std::array<Fixed, 3>;

enum class RotationAxis : std::uint8_t { x, y, z, any };

struct TransformParameters {
  Vertex scale{fixed_one, fixed_one, fixed_one};
  Vertex offset{};
  Angle angle = 0;  // Not limited to [-pi, pi].
  RotationAxis about = RotationAxis::z;
  Vertex axis{0, 0, fixed_one};  // A unit vector, for `RotationAxis::any`.
};

constexpr Fixed saturate_fixed(std::int64_t value) {
  return static_cast<Fixed>(std::clamp<std::int64_t>(value, INT32_MIN, INT32_MAX));
}

/// Returns a * b in Q16.16, rounded to nearest with ties toward positive infinity.
constexpr std::int64_t multiply_fixed(std::int64_t a, std::int64_t b) {
  return ((a * b) + (fixed_one / 2)) >> 16;
}

/// Returns the equivalent of `angle` in [-pi, pi].
constexpr Angle wrap_angle(Angle angle) {
  constexpr std::int64_t turn_q32 = 26'986'075'409;
  for (int turns = (angle / (2 * max_angle)) - 2;; ++turns) {
    const std::int64_t remainder = angle - multiply_fixed(turns, turn_q32);
    if (remainder <= max_angle) return static_cast<Angle>(remainder);
  }
}

inline Vertex scale_vertex(Vertex vertex, const Vertex& scale) {
  for (int i = 0; i < 3; ++i) vertex[i] = saturate_fixed(multiply_fixed(vertex[i], scale[i]));
  return vertex;
}

inline Vertex translate_vertex(Vertex vertex, const Vertex& offset) {
  for (int i = 0; i < 3; ++i) vertex[i] = saturate_fixed(std::int64_t{vertex[i]} + offset[i]);
  return vertex;
}

template <class Number>
using Matrix = std::array<std::array<Number, 3>, 3>;

/// glRotate's matrix, cos I + (1 - cos) a a' + sin [a]x, in any arithmetic.
template <class Number, class Multiply>
Matrix<Number> make_rotation_matrix(const TransformParameters& parameters, Number sin, Number cos,
                                    Number unit, Multiply multiply) {
  std::array<Number, 3> axis{};
  for (int i = 0; i < 3; ++i) {
    const bool is_principal = parameters.about == static_cast<RotationAxis>(i);
    axis[i] = (parameters.about == RotationAxis::any ? parameters.axis[i] : is_principal * fixed_one) * unit /
              fixed_one;
  }
  Matrix<Number> matrix{};
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) matrix[i][j] = multiply(multiply(axis[i], unit - cos), axis[j]);
    matrix[i][i] += cos;
    matrix[i][(i + 1) % 3] -= multiply(axis[(i + 2) % 3], sin);
    matrix[i][(i + 2) % 3] += multiply(axis[(i + 1) % 3], sin);
  }
  return matrix;
}

/// Scales, rotates and translates. Each stage saturates.
class FixedTransform {
 public:
  explicit FixedTransform(const TransformParameters& parameters = {}) : parameters_{parameters} {
    static const CordicModel cordic;
    const auto [sin, cos] = cordic(wrap_angle(parameters.angle));
    matrix_ = make_rotation_matrix<std::int64_t>(parameters, sin, cos, fixed_one, multiply_fixed);
  }

  Vertex operator()(const Vertex& vertex) const {
    const auto [x, y, z] = scale_vertex(vertex, parameters_.scale);
    Vertex rotated;
    for (int i = 0; i < 3; ++i) {
      rotated[i] = saturate_fixed(multiply_fixed(x, matrix_[i][0]) + multiply_fixed(y, matrix_[i][1]) +
                                  multiply_fixed(z, matrix_[i][2]));
    }
    return translate_vertex(rotated, parameters_.offset);
  }

 private:
  TransformParameters parameters_;
  Matrix<std::int64_t> matrix_;
};

/// Returns the error of `result` against the exact transform of `vertex`, divided by the bound: 4 + 2 m LSBs,
/// or 4 + 8 m about an arbitrary axis, where m is the sum of the scaled vertex's absolute coordinates. The
/// exact transform also saturates at each stage.
inline double compute_error_ratio(const TransformParameters& parameters, const Vertex& vertex,
                                  const Vertex& result) {
  const auto clamp_to_range = [](double lsbs) { return std::clamp<double>(lsbs, INT32_MIN, INT32_MAX); };
  const double radians = static_cast<double>(parameters.angle) / fixed_one;
  const auto matrix = make_rotation_matrix(parameters, std::sin(radians), std::cos(radians), 1.0,
                                           [](double a, double b) { return a * b; });
  std::array<double, 3> rotated{};
  double m = 0;
  for (int j = 0; j < 3; ++j) {
    const double coordinate =
        clamp_to_range(static_cast<double>(vertex[j]) * parameters.scale[j] / fixed_one);
    for (int i = 0; i < 3; ++i) rotated[i] += matrix[i][j] * coordinate;
    m += std::abs(coordinate) / fixed_one;
  }
  double max_error = 0;
  for (int i = 0; i < 3; ++i) {
    max_error = std::max(
        max_error, std::abs(result[i] - clamp_to_range(clamp_to_range(rotated[i]) + parameters.offset[i])));
  }
  return max_error / (4 + ((parameters.about == RotationAxis::any ? 8 : 2) * m));
}

}  // namespace transform
