// Reference model of Dino's rendering: game state to sprite slots, and slots to pixels.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "models/dino/game.hpp"

namespace dino {

inline constexpr int sheet_width = 640, sheet_height = 102;
inline constexpr int buffer_width = 2 * field_width, buffer_height = 2 * field_height;
inline constexpr int screen_height = 800, first_screen_row = 250;
inline constexpr int clocks_per_frame = 555'571;

// A source rectangle in the sprite sheet, and its destination. An unused slot is all zeros.
struct SpriteSlot {
  int sheet_x = 0;
  int sheet_y = 0;
  int width = 0;
  int height = 0;
  int x = 0;
  int y = 0;
  bool operator==(const SpriteSlot&) const = default;
};

// The index of each layer's first slot. Later slots are drawn on top.
enum Layer {
  ground_layer = 0,
  stars_layer = 2,
  clouds_layer = 4,
  moon_layer = 10,
  obstacles_layer = 11,
  dino_layer = 18,
  score_layer = 19,
  high_label_layer = 24,
  high_score_layer = 25,
  game_over_layer = 30,
  lives_layer = 31,
};
inline constexpr int slot_count = 32;

using Scene = std::array<SpriteSlot, slot_count>;

inline SpriteSlot make_object_slot(const ScrollingObject& object, int frames) {
  const int sheet_x = std::array{461, 386, frames / 8 % 2 == 1 ? 340 : 294, 512}[int(object.kind)];
  return {sheet_x, 24, object.get_width(), get_sprite_size(object.kind).height, object.get_x(), object.y};
}

inline SpriteSlot make_dino_slot(const Game& game) {
  const World& world = game.get_world();
  const int animation_phase = world.frames / 4 % 2;
  const auto make_pose_slot = [&](int sheet_x, int width) {
    return SpriteSlot{sheet_x, 24, width, 47, dino_x, world.dino.get_y()};
  };
  if (game.get_state() == GameState::crashed) return make_pose_slot(132, 44);
  if (world.immunity / 8 % 2 == 1) return {};
  if (game.get_state() != GameState::running || world.dino.is_airborne()) return make_pose_slot(0, 44);
  return world.dino.get_pose() == DinoPose::ducking ? make_pose_slot(176 + 59 * animation_phase, 59)
                                                    : make_pose_slot(44 + 44 * animation_phase, 44);
}

inline void write_number(Scene& slots, int first_slot, int number, int x) {
  for (int i = 4; i >= 0; --i, number /= 10)
    slots[first_slot + i] = {168 + 10 * (number % 10), 74, 10, 13, x + 10 * i, 6};
}

inline Scene make_scene(const Game& game) {
  const World& world = game.get_world();
  const bool crashed = game.get_state() == GameState::crashed;
  Scene slots{};
  const int64_t scroll_pixels = world.score.distance / subpixels_per_pixel;
  for (int i = 0; i < 2; ++i) {
    slots[ground_layer + i] = {0,  12 * int((scroll_pixels / 640 + i) % 2), 640,
                               12, 640 * i - int(scroll_pixels % 640),      127};
  }
  if (world.night.rate > 32) {
    slots[stars_layer] = {558, 24, 9, 9, 210 - world.night.frames / 8, 24};
    slots[stars_layer + 1] = {567, 24, 9, 9, 390 - world.night.frames / 8, 46};
    slots[moon_layer] = {24 * ((world.night.count - 1) % 7), 74, 24, 24, 500 - world.night.frames / 4, 26};
  }
  for (int index = clouds_layer; const ScrollingObject& cloud : world.clouds.visible)
    slots[index++] = make_object_slot(cloud, 0);
  for (int index = obstacles_layer; const ScrollingObject& obstacle : world.obstacles.visible) {
    slots[index++] = make_object_slot(obstacle, world.frames);
  }
  slots[dino_layer] = make_dino_slot(game);
  if (crashed || !world.score.is_blinking()) write_number(slots, score_layer, world.score.get_points(), 580);
  if (game.get_high_score() > 0) {
    slots[high_label_layer] = {268, 74, 20, 13, 490, 6};
    write_number(slots, high_score_layer, game.get_high_score(), 516);
  }
  if (crashed) slots[game_over_layer] = {396, 74, 168, 28, 236, 44};
  if (game.get_lives() > 0) slots[lives_layer] = {288, 74, 12 * game.get_lives(), 11, 84, 7};
  return slots;
}

// Returns the frame buffer's palette indices in row-major order.
inline std::vector<uint8_t> paint_scene(const Scene& slots, const std::vector<uint8_t>& sheet) {
  std::vector<uint8_t> buffer(size_t{buffer_width} * buffer_height);
  for (const SpriteSlot& slot : slots) {
    for (int row = 0; row < 2 * slot.height; ++row) {
      for (int column = 0; column < 2 * slot.width; ++column) {
        const int x = 2 * slot.x + column;
        const int y = 2 * slot.y + row;
        const uint8_t shade = sheet.at((slot.sheet_y + row / 2) * sheet_width + slot.sheet_x + column / 2);
        const bool inside = x >= 0 && x < buffer_width && y >= 0 && y < buffer_height;
        if (inside && shade != 0) buffer[y * buffer_width + x] = shade;
      }
    }
  }
  return buffer;
}

// Shade 0 is transparent, and maps to the lightest grey.
inline uint8_t get_grey_level(int shade, int night_rate) {
  const int day = std::array{247, 218, 185, 150, 115, 83, 40}[std::max(shade, 1) - 1];
  return uint8_t(day + (255 - 2 * day) * night_rate / max_night_rate);
}

// Returns the 1280x800 screen as 0xRRGGBB pixels.
inline std::vector<uint32_t> render_screen(const Scene& slots, int night_rate,
                                           const std::vector<uint8_t>& sheet) {
  std::array<uint32_t, 8> colours{};
  for (int shade = 0; shade < 8; ++shade) colours[shade] = get_grey_level(shade, night_rate) * 0x010101U;
  std::vector<uint32_t> pixels(size_t{buffer_width} * screen_height, colours[0]);
  size_t index = size_t{buffer_width} * first_screen_row;
  for (const uint8_t shade : paint_scene(slots, sheet)) pixels[index++] = colours[shade];
  return pixels;
}

}  // namespace dino
