#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "models/tetris/rules.hpp"

namespace tetris {

inline constexpr int screen_width = 640;
inline constexpr int screen_height = 480;

// Returns the expected frame for `field`: 0xRRGGBB, row by row, each 4-bit channel repeated to 8 bits.
inline std::vector<uint32_t> draw_screen(const Playfield& field) {
  constexpr int tile_size = 16;
  constexpr int field_left = 240;
  constexpr int field_top = 80;
  constexpr std::array<uint32_t, 5> band_colours{0xFF3344, 0xFF9911, 0xEEDD22, 0x44CC55, 0x3399FF};
  std::vector<uint32_t> pixels(size_t{screen_width} * screen_height, 0x112244);

  const auto fill_tile = [&](FieldCell cell, uint32_t face, uint32_t light, uint32_t shade) {
    for (int y = 0; y < tile_size; ++y) {
      const int line = field_top + (cell.row - hidden_row_count) * tile_size + y;
      for (int x = 0; x < tile_size; ++x) {
        const uint32_t lit = x == 0 || y == 0 ? light : face;
        pixels[line * screen_width + field_left + cell.column * tile_size + x] =
            x == tile_size - 1 || y == tile_size - 1 ? shade : lit;
      }
    }
  };
  const auto draw_block = [&](FieldCell cell, uint32_t face) {
    fill_tile(cell, face, face | 0xAAAAAA, (face >> 1 & 0x070707) * 0x11);
  };

  for (int row = hidden_row_count; row <= row_count; ++row) {
    for (int column = -1; column <= column_count; ++column) {
      const FieldCell cell{row, column};
      if (!is_inside(cell)) {
        draw_block(cell, 0x666677);
      } else if (field.is_filled(cell)) {
        draw_block(cell, band_colours[(row - hidden_row_count) / 4]);
      } else {
        fill_tile(cell, 0x000011, 0x000011, 0x000011);
      }
    }
  }
  return pixels;
}

}  // namespace tetris
