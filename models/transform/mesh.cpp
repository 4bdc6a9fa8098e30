#include "models/transform/mesh.hpp"

#include <charconv>
#include <set>
#include <sstream>

#include "models/transform/text_file.hpp"

namespace transform {

namespace {

// OBJ statements that do not affect a wireframe.
const std::set<std::string> ignored_keywords{
    "vt",     "vn",     "vp",     "p",   "o",     "g",        "s",        "mg",         "mtllib",
    "usemtl", "maplib", "usemap", "lod", "bevel", "c_interp", "d_interp", "shadow_obj", "trace_obj"};

template <class Number>
Number parse_number(const TextLine& line, std::string_view token, const char* description) {
  const std::string_view digits = token.substr(token.starts_with('+') ? 1 : 0);
  Number value{};
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
  if (error != std::errc{} || end != digits.end())
    line.throw_error(quote_excerpt(token) + " is not " + description);
  return value;
}

Vertex read_vertex(const TextLine& line, const std::vector<std::string>& tokens) {
  if (tokens.size() < 3) line.throw_error("a vertex needs x, y and z");
  Vertex vertex;
  // A weight or a colour may follow.
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const double lsbs = std::round(parse_number<double>(line, tokens[i], "a number") * fixed_one);
    if (i >= vertex.size()) continue;
    if (!(lsbs >= INT32_MIN && lsbs <= INT32_MAX))
      line.throw_error(quote_excerpt(tokens[i]) + " is not within +-32768");
    vertex[i] = static_cast<Fixed>(lsbs);
  }
  return vertex;
}

/// Joins each line that ends in a backslash with the next.
std::vector<TextLine> join_continued_lines(const std::vector<TextLine>& lines) {
  std::vector<TextLine> statements;
  bool is_continued = false;
  for (const TextLine& line : lines) {
    is_continued ? void(statements.back().text += line.text) : statements.push_back(line);
    is_continued = line.text.ends_with('\\');
    if (is_continued) statements.back().text.back() = ' ';
  }
  return statements;
}

class ObjReader {
 public:
  Mesh read_mesh(const std::string& path) {
    for (const TextLine& line : join_continued_lines(read_lines(path, '#'))) read_statement(line);
    if (max_index_ >= std::ssize(mesh_.vertices)) {
      max_index_line_.throw_error(fmt::format("there is no vertex {}", max_index_ + 1));
    }
    if (mesh_.vertices.empty()) throw std::runtime_error{path + ": the file has no vertices"};
    mesh_.edges.assign(edges_.begin(), edges_.end());
    return std::move(mesh_);
  }

 private:
  void read_statement(const TextLine& line) {
    std::istringstream text{to_lower_case(line.text)};
    std::string keyword;
    text >> keyword;
    std::vector<std::string> tokens;
    for (std::string token; text >> token;) tokens.push_back(token);
    if (keyword == "v") {
      mesh_.vertices.push_back(read_vertex(line, tokens));
    } else if (keyword == "f" || keyword == "l") {
      const bool closed = keyword == "f";
      if (tokens.size() < (closed ? 3 : 2))
        line.throw_error(closed ? "a face needs 3 vertices" : "a line needs 2 vertices");
      for (std::size_t i = closed ? 0 : 1; i < tokens.size(); ++i) {
        const int from = parse_vertex_index(line, tokens[(i + tokens.size() - 1) % tokens.size()]);
        const int to = parse_vertex_index(line, tokens[i]);
        edges_.insert({std::min(from, to), std::max(from, to)});
      }
    } else if (!keyword.empty() && !ignored_keywords.contains(keyword)) {
      line.throw_error(quote_excerpt(keyword) + " is not a statement of a polygon mesh");
    }
  }

  int parse_vertex_index(const TextLine& line, std::string_view corner) {
    const int number = parse_number<int>(line, corner.substr(0, corner.find('/')), "a vertex number");
    const int index = number < 0 ? static_cast<int>(mesh_.vertices.size()) + number : number - 1;
    if (index < 0) line.throw_error(fmt::format("there is no vertex {}", number));
    if (index > max_index_) {
      max_index_ = index;
      max_index_line_ = {line.file, line.number};
    }
    return index;
  }

  Mesh mesh_;
  std::set<MeshEdge> edges_;
  int max_index_ = -1;  // A face may come before its vertices.
  TextLine max_index_line_;
};

using ScreenPoint = std::array<double, 3>;

/// Returns pixel coordinates, with z from 0 at the back to 1 at the front.
std::vector<ScreenPoint> project_vertices(const std::vector<Vertex>& vertices, int size) {
  ScreenPoint middle{};
  ScreenPoint extent{};
  for (int i = 0; i < 3; ++i) {
    const auto [low, high] = std::ranges::minmax(vertices, {}, [i](const Vertex& v) { return v[i]; });
    middle[i] = (static_cast<double>(low[i]) + high[i]) / 2;
    extent[i] = std::max(static_cast<double>(high[i]) - low[i], 1.0);
  }
  const double zoom = 0.92 * (size - 1) / std::max(extent[0], extent[1]);
  const double centre = (size - 1) / 2.0;
  std::vector<ScreenPoint> points;
  for (const auto& [x, y, z] : vertices) {
    points.push_back({centre + ((x - middle[0]) * zoom), centre - ((y - middle[1]) * zoom),
                      0.5 + ((z - middle[2]) / extent[2])});
  }
  return points;
}

}  // namespace

Mesh read_obj(const std::string& path) { return ObjReader{}.read_mesh(path); }

std::vector<std::uint32_t> draw_wireframe(const Mesh& mesh, int size) {
  std::vector<std::uint32_t> pixels(std::size_t{1} * size * size);
  const std::vector<ScreenPoint> points = project_vertices(mesh.vertices, size);
  for (const auto& [first, second] : mesh.edges) {
    const ScreenPoint& from = points[first];
    const ScreenPoint& to = points[second];
    const int steps = 1 + static_cast<int>(std::max(std::abs(to[0] - from[0]), std::abs(to[1] - from[1])));
    for (int step = 0; step <= steps; ++step) {
      const auto interpolate = [&](int i) {
        return std::lerp(from[i], to[i], static_cast<double>(step) / steps);
      };
      const auto light = static_cast<std::uint32_t>(60 + (195 * interpolate(2)));
      std::uint32_t& pixel = pixels[(std::lround(interpolate(1)) * size) + std::lround(interpolate(0))];
      pixel = std::max(pixel, (light * light / 400 << 16) | (light * 7 / 8 << 8) | light);
    }
  }
  return pixels;
}

}  // namespace transform
