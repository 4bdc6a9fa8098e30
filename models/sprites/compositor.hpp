// The reference compositor. It evaluates every object at every pixel of the canvas.
#pragma once

#include <algorithm>
#include <string>

#include "models/sprites/scene.hpp"

namespace sprites {

/// A word for each pixel: the colour, and above it a bit that is set where it is opaque.
using ImageRom = std::vector<std::uint32_t>;

/// A valid object in canvas coordinates, with the camera offset applied.
struct PositionedObject {
  int index;
  int left;
  int top;
  SpriteObject object;
};

inline std::vector<PositionedObject> position_objects(const SpriteScene& scene) {
  std::vector<PositionedObject> positioned;
  for (int index = 0; const SpriteObject& object : scene.objects) {
    const int camera_factor = object.overlay ? 0 : 1;
    if (object.valid) {
      positioned.push_back({index, object.x - (camera_factor * scene.camera_x),
                            object.y - (camera_factor * scene.camera_y), object});
    }
    ++index;
  }
  return positioned;
}

struct Canvas {
  SpriteScene scene;
  std::vector<std::uint32_t> colours;
  Collisions collisions;
  // Coverage flags, each set if it holds at any pixel.
  bool has_layer_tie = false;
  bool has_hidden_collision = false;     // Two objects collide under a third.
  bool has_transparent_overlap = false;  // An object is transparent where another is opaque.
  bool has_background = false;
};

inline std::string to_string(const Canvas& canvas) {
  return "a canvas of " + std::to_string(position_objects(canvas.scene).size()) + " objects";
}

inline Canvas compose_canvas(const EngineConfig& config, const ImageRom& rom, const SpriteScene& scene) {
  const std::uint32_t alpha = 1U << (3 * config.channel_bits);
  const std::vector<PositionedObject> positioned = position_objects(scene);
  Canvas canvas{scene, {}, Collisions(config.objects)};
  std::vector<int> opaque;
  for (int y = 0; y < config.height; ++y) {
    for (int x = 0; x < config.width; ++x) {
      std::uint32_t colour = scene.background;
      int top_layer = -1;
      bool has_transparent = false;
      opaque.clear();
      for (const auto& [index, left, top, object] : positioned) {
        const int column = x - left;
        const int row = y - top;
        if (row < 0 || row >= object.height || column < 0 || column >= object.width) continue;
        const std::uint32_t word =
            rom[(object.base + (((object.frame * object.height) + row) * object.width) + column) %
                rom.size()];
        has_transparent |= word < alpha;
        if (word < alpha) continue;
        for (const int lower : opaque) canvas.collisions[lower] |= 1U << index;
        opaque.push_back(index);
        canvas.has_layer_tie |= object.layer == top_layer;
        if (object.layer > top_layer) {
          top_layer = object.layer;
          colour = word - alpha;
        }
      }
      canvas.colours.push_back(colour);
      canvas.has_hidden_collision |= opaque.size() > 2;
      canvas.has_transparent_overlap |= has_transparent && !opaque.empty();
      canvas.has_background |= opaque.empty();
    }
  }
  return canvas;
}

/// Returns the cycles from latched_o to painted_o for `scene`, as specified in docs/designs/sprites.md.
inline int compute_paint_cycles(const EngineConfig& config, const SpriteScene& scene) {
  const auto get_visible_length = [](int start, int size, int canvas_size) {
    return std::clamp(start + size, 0, canvas_size) - std::clamp(start, 0, canvas_size);
  };
  int cycles = 1 + config.width + (config.height * (config.width + config.objects));
  for (const auto& [index, left, top, object] : position_objects(scene)) {
    cycles += get_visible_length(top, object.height, config.height) *
              (2 + get_visible_length(left, object.width, config.width));
  }
  return cycles;
}

/// Converts `colours` to 0xRRGGBB, enlarged `scale` times on both axes. `config.channel_bits` must be 1, 2, 4
/// or 8.
inline std::vector<std::uint32_t> render_frame(const EngineConfig& config,
                                               const std::vector<std::uint32_t>& colours, int scale = 1) {
  const int bits = config.channel_bits;
  const std::uint32_t channel_max = (1U << bits) - 1;
  std::vector<std::uint32_t> pixels;
  pixels.reserve(colours.size() * scale * scale);
  for (int y = 0; y < config.height * scale; ++y) {
    for (int x = 0; x < config.width; ++x) {
      const std::uint32_t colour = colours[(y / scale * config.width) + x];
      const std::uint32_t channels =
          (colour >> (2 * bits)) << 16 | (colour >> bits & channel_max) << 8 | (colour & channel_max);
      pixels.insert(pixels.end(), scale, channels * (255 / channel_max));
    }
  }
  return pixels;
}

}  // namespace sprites
