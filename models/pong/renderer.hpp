// Reference model of Pong's rendering: game state to video RAM, and video RAM to screen pixels.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "models/pong/game.hpp"

namespace pong {

/// The video RAM: 256 by 256 values in row-major order.
using Court = std::vector<std::uint8_t>;

namespace detail {

enum PixelValue : std::uint8_t {
  surround = 0,
  wall = 1,
  left = 2,
  right = 3,
  net = 4,
  score = 5,
  ball = 7,
  floor = 8
};

inline void fill_rectangle(Court& court, int x, int y, int width, int height, PixelValue value) {
  for (int row = y; row < y + height; ++row) std::fill_n(&court[(256 * row) + x], width, value);
}

inline Court make_empty_court() {
  Court court(std::size_t{256} * 256, surround);
  fill_rectangle(court, 0, top_row - 4, 256, bottom_row - top_row + 9, wall);
  fill_rectangle(court, 0, top_row, 256, bottom_row - top_row + 1, floor);
  for (int y = top_row + 2; y < bottom_row; y += 8) fill_rectangle(court, 127, y, 2, 4, net);
  return court;
}

inline void write_score(Court& court, int x, int points) {
  constexpr std::array<std::string_view, 5> font{
      "  ###|   # |  ###|  ###|  # #|  ###|  ###|  ###|  ###|  ###|# ###|#  # ",
      "  # #|   # |    #|    #|  # #|  #  |  #  |    #|  # #|  # #|# # #|#  # ",
      "  # #|   # |  ###|  ###|  ###|  ###|  ###|    #|  ###|  ###|# # #|#  # ",
      "  # #|   # |  #  |    #|    #|    #|  # #|    #|  # #|    #|# # #|#  # ",
      "  ###|   # |  ###|  ###|    #|  ###|  ###|    #|  ###|  ###|# ###|#  # "};
  for (int row = 0; row < 5; ++row) {
    for (int column = 0; column < 5; ++column) {
      if (font[row][(6 * points) + column] == '#')
        fill_rectangle(court, x + (4 * column), 52 + (4 * row), 4, 4, score);
    }
  }
}

}  // namespace detail

inline Court render_court(const GameView& view) {
  static const Court empty = detail::make_empty_court();
  Court court = empty;
  detail::write_score(court, 88, view.left_score);
  detail::write_score(court, 140, view.right_score);
  detail::fill_rectangle(court, left_column, view.left_y, paddle_width, paddle_height, detail::left);
  detail::fill_rectangle(court, right_column, view.right_y, paddle_width, paddle_height, detail::right);
  if (view.ball_x > 0 && view.ball_x < 255) {
    detail::fill_rectangle(court, view.ball_x - 1, view.ball_y - 1, 3, 3, detail::ball);
  }
  return court;
}

/// Returns the 800x600 screen as 0xRRGGBB pixels.
inline std::vector<std::uint32_t> render_screen(const Court& court) {
  constexpr std::array<std::uint32_t, 16> palette{0x111122, 0xbbaa88, 0xcc7755, 0x66aaaa, 0x667766, 0x99aa77,
                                                  0x886699, 0xffeecc, 0x223333, 0x445577, 0x558844, 0x884433,
                                                  0xddbb55, 0xcc99aa, 0x88bbdd, 0x999999};
  std::vector<std::uint32_t> screen(std::size_t{800} * 600);
  for (int y = 0; y < 512; ++y) {
    for (int x = 0; x < 512; ++x)
      screen[(800 * (44 + y)) + 144 + x] = palette[court[(256 * (y / 2)) + (x / 2)]];
  }
  return screen;
}

}  // namespace pong
