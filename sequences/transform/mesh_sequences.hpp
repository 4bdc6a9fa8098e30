// A mesh for the virtual platform: a tube along a trefoil knot.
#pragma once

#include <array>
#include <cmath>
#include <fstream>
#include <numbers>
#include <string>

namespace transform {

/// Writes an OBJ file with `rings` x `sides` vertices, and as many quads.
inline void write_knot_mesh(const std::string& path, int rings, int sides) {
  constexpr double turn = 2 * std::numbers::pi;
  std::ofstream file{path};
  for (int vertex = 0; vertex < rings * sides; ++vertex) {
    const int ring = vertex / sides;
    const double along = turn * ring / rings;
    const double around = turn * (vertex % sides) / sides;
    // The knot lies on a torus. The tube goes round that torus's normal, and a line across the knot.
    const double radius = 2 + std::cos(3 * along);
    const double slope = std::atan2(3, 2 * radius);
    const double outward = 1 + (0.45 * std::cos(around));
    const double across = 0.45 * std::sin(around);
    const double r = 2 + (outward * std::cos(3 * along)) - (across * std::cos(slope) * std::sin(3 * along));
    const double z = (outward * std::sin(3 * along)) + (across * std::cos(slope) * std::cos(3 * along));
    const double back = across * std::sin(slope);
    file << "v " << (r * std::cos(2 * along)) + (back * std::sin(2 * along)) << ' '
         << (r * std::sin(2 * along)) - (back * std::cos(2 * along)) << ' ' << z << '\n';
  }
  const auto get_vertex_number = [&](int ring, int side) {
    return (ring % rings * sides) + (side % sides) + 1;
  };
  for (int ring = 0; ring < rings; ++ring) {
    for (int side = 0; side < sides; ++side) {
      file << "f " << get_vertex_number(ring, side) << ' ' << get_vertex_number(ring + 1, side) << ' '
           << get_vertex_number(ring + 1, side + 1) << ' ' << get_vertex_number(ring, side + 1) << '\n';
    }
  }
}

}  // namespace transform
