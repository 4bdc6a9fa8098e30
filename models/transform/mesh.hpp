// Wavefront OBJ meshes, and their pictures as wireframes.
#pragma once

#include <string>
#include <vector>

#include "models/transform/geometry.hpp"

namespace transform {

using MeshEdge = std::array<int, 2>;

struct Mesh {
  std::vector<Vertex> vertices;
  std::vector<MeshEdge> edges;  // Unique, with the lower index first.
};

/// Reads the vertices, and the edges of faces and lines. Throws a `std::runtime_error` whose message starts
/// with the file and the line.
Mesh read_obj(const std::string& path);

/// Renders `mesh` from +z with y up, fitted to `size` x `size` pixels and shaded by depth. Pixels are
/// 0xRRGGBB, row by row.
std::vector<std::uint32_t> draw_wireframe(const Mesh& mesh, int size);

}  // namespace transform
