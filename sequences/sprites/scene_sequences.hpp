// Generates random scenes and addresses. `RandomSource` is any type with `range(low, high)`, so that the
// benchmark baselines can use it too.
#pragma once

#include <algorithm>
#include <array>

#include "models/sprites/scene.hpp"

namespace sprites {

template <class RandomSource>
struct SceneGenerator {
  EngineConfig config;
  RandomSource& source;

  bool draw_one_in(int count) { return source.range(1, count) == 1; }

  /// Positions are biased toward the canvas and its edges, for any camera offset. A coordinate that overflows
  /// wraps when it is written, which gives the maximum distance from the canvas.
  SpriteScene generate_scene() {
    SpriteScene scene{{}, generate_camera_offset(), generate_camera_offset()};
    scene.background = source.range(0, (1 << (3 * config.channel_bits)) - 1);
    const int top_layer = draw_one_in(4) ? 1 : 7;
    for (int index = 0; index < config.objects; ++index) {
      SpriteObject object{!draw_one_in(8), draw_one_in(3), source.range(0, top_layer)};
      object.width = generate_size(config.width);
      object.height = generate_size(config.height);
      object.x = generate_position(object.width, config.width) + (object.overlay ? 0 : scene.camera_x);
      object.y = generate_position(object.height, config.height) + (object.overlay ? 0 : scene.camera_y);
      object.base = source.range(0, 0xffff);
      object.frame = draw_one_in(4) ? 0 : source.range(0, 63);
      scene.objects.push_back(object);
    }
    return scene;
  }

  /// Returns a register address, with one bit inverted in a third of the calls.
  std::uint32_t generate_address() {
    const auto word = static_cast<RegisterKind>(source.range(0, 5));
    const std::uint32_t exact = get_address(word, source.range(0, config.objects - 1));
    return draw_one_in(3) ? exact ^ (1U << source.range(0, 9)) : exact;
  }

 private:
  int generate_camera_offset() {
    if (draw_one_in(8)) return 0;
    if (draw_one_in(6)) return draw_one_in(2) ? source.range(-2048, -2040) : source.range(2040, 2047);
    return source.range(-2048, 2047);
  }

  int generate_size(int canvas_size) {
    if (draw_one_in(12)) return source.range(0, 1);
    return source.range(2, draw_one_in(8) ? 255 : std::min(255, canvas_size * 2 / 3));
  }

  int generate_position(int size, int canvas_size) {
    const std::array edges{-size, 0, canvas_size - size, canvas_size};
    const int edge = edges[source.range(0, 3)];
    const int near =
        draw_one_in(3) ? edge + source.range(-1, 1) : source.range(-size / 2, canvas_size - (size / 2));
    if (!draw_one_in(12)) return near;
    // A DUT that truncates a high coordinate bit would display this object.
    const int far = 1 << source.range(5, 11);
    return draw_one_in(2) ? near + far : near - far;
  }
};

}  // namespace sprites
