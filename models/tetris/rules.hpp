#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

// The pieces, the playfield and the moves.
namespace tetris {

inline constexpr int row_count = 24;
inline constexpr int hidden_row_count = 4;
inline constexpr int column_count = 10;

enum class PieceKind : uint8_t { O, L, J, I, T, Z, S };
enum class Move : uint8_t { rotate, left, right, down };
inline constexpr std::array all_moves{Move::rotate, Move::left, Move::right, Move::down};

struct FieldCell {
  int row = 0;
  int column = 0;
  bool operator==(const FieldCell&) const = default;
};

// One orientation of a piece: its cells relative to the pivot, the pivot first.
struct PieceShape {
  PieceKind kind;
  int rotation;
  std::array<FieldCell, 4> cells;
};

inline constexpr std::array<PieceShape, 19> piece_shapes{{
    {PieceKind::O, 0, {{{}, {0, 1}, {1, 0}, {1, 1}}}},
    {PieceKind::L, 0, {{{}, {-1, 0}, {1, 0}, {1, 1}}}},
    {PieceKind::L, 1, {{{}, {-1, 1}, {0, -1}, {0, 1}}}},
    {PieceKind::L, 2, {{{}, {-1, -1}, {-1, 0}, {1, 0}}}},
    {PieceKind::L, 3, {{{}, {0, -1}, {0, 1}, {1, -1}}}},
    {PieceKind::J, 0, {{{}, {-1, 0}, {1, 0}, {1, -1}}}},
    {PieceKind::J, 1, {{{}, {0, -1}, {0, 1}, {1, 1}}}},
    {PieceKind::J, 2, {{{}, {-1, 0}, {-1, 1}, {1, 0}}}},
    {PieceKind::J, 3, {{{}, {-1, -1}, {0, -1}, {0, 1}}}},
    {PieceKind::I, 0, {{{}, {-1, 0}, {1, 0}, {2, 0}}}},
    {PieceKind::I, 1, {{{}, {0, -1}, {0, 1}, {0, 2}}}},
    {PieceKind::T, 0, {{{}, {-1, 0}, {0, -1}, {0, 1}}}},
    {PieceKind::T, 1, {{{}, {-1, 0}, {0, -1}, {1, 0}}}},
    {PieceKind::T, 2, {{{}, {0, -1}, {0, 1}, {1, 0}}}},
    {PieceKind::T, 3, {{{}, {-1, 0}, {0, 1}, {1, 0}}}},
    {PieceKind::Z, 0, {{{}, {-1, 1}, {0, 1}, {1, 0}}}},
    {PieceKind::Z, 1, {{{}, {-1, -1}, {-1, 0}, {0, 1}}}},
    {PieceKind::S, 0, {{{}, {-1, 0}, {0, 1}, {1, 1}}}},
    {PieceKind::S, 1, {{{}, {-1, 0}, {-1, 1}, {0, -1}}}},
}};

struct Piece {
  int shape = 0;  // An index into piece_shapes.
  int row = 1;
  int column = 5;
  bool operator==(const Piece&) const = default;

  static constexpr Piece make_initial(PieceKind kind) {
    return {
        static_cast<int>(std::ranges::find(piece_shapes, kind, &PieceShape::kind) - piece_shapes.begin())};
  }

  [[nodiscard]] constexpr std::array<FieldCell, 4> get_cells() const {
    auto cells = piece_shapes[shape].cells;
    for (FieldCell& cell : cells) cell = {row + cell.row, column + cell.column};
    return cells;
  }

  [[nodiscard]] constexpr Piece apply_move(Move move) const {
    if (move == Move::down) return {shape, row + 1, column};
    if (move != Move::rotate) return {shape, row, move == Move::left ? column - 1 : column + 1};
    const bool wraps = shape + 1 == std::ssize(piece_shapes) || piece_shapes[shape + 1].rotation == 0;
    return {wraps ? shape - piece_shapes[shape].rotation : shape + 1, row, column};
  }
};

constexpr bool is_inside(FieldCell cell) {
  return cell.row >= 0 && cell.row < row_count && cell.column >= 0 && cell.column < column_count;
}

using VisibleRows = std::array<uint16_t, row_count - hidden_row_count>;

struct Playfield {
  static constexpr uint16_t full_row_mask = (1 << column_count) - 1;
  std::array<uint16_t, row_count> rows{};  // Bit n is column n.
  bool operator==(const Playfield&) const = default;

  [[nodiscard]] bool is_filled(FieldCell cell) const { return (rows[cell.row] >> cell.column & 1) != 0; }

  [[nodiscard]] VisibleRows get_visible_rows() const {
    VisibleRows visible_rows{};
    std::copy(rows.begin() + hidden_row_count, rows.end(), visible_rows.begin());
    return visible_rows;
  }

  [[nodiscard]] bool can_fit(const Piece& piece) const {
    return std::ranges::all_of(piece.get_cells(),
                               [&](FieldCell cell) { return is_inside(cell) && !is_filled(cell); });
  }

  [[nodiscard]] Playfield merge_piece(const Piece& piece) const {
    Playfield field = *this;
    for (const FieldCell cell : piece.get_cells()) field.rows[cell.row] |= 1 << cell.column;
    return field;
  }

  // Bit n is set if row n is full.
  [[nodiscard]] uint32_t get_full_rows() const {
    uint32_t full = 0;
    for (int row = 0; row < row_count; ++row)
      full |= static_cast<uint32_t>(rows[row] == full_row_mask) << row;
    return full;
  }

  // Removes the full rows, moves the rows above them down, and returns their count.
  int clear_full_rows() {
    const auto kept_end = std::remove(rows.rbegin(), rows.rend(), full_row_mask);
    std::fill(kept_end, rows.rend(), 0);
    return static_cast<int>(rows.rend() - kept_end);
  }

  [[nodiscard]] bool has_overflow() const {
    return std::any_of(rows.begin(), rows.begin() + hidden_row_count, [](uint16_t row) { return row != 0; });
  }
};

}  // namespace tetris
