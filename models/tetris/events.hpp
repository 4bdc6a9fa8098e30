#pragma once

#include <bit>

#include "models/tetris/rules.hpp"

// Classifies moves and row clears, for coverage and for coverage-driven stimulus.
namespace tetris {

// The single obstacle that blocks a move: a wall or the floor, or a settled cell at the destination of the
// piece's cell n.
enum class Obstacle : uint8_t { none, edge, cell_0, cell_1, cell_2, cell_3, several };

struct MoveAttempt {
  int shape;
  Move move;
  Obstacle obstacle;
};

inline MoveAttempt classify_move(const Playfield& field, const Piece& piece, Move move) {
  Obstacle found = Obstacle::none;
  for (int n = static_cast<int>(Obstacle::cell_0);
       const FieldCell cell : piece.apply_move(move).get_cells()) {
    if (!is_inside(cell) || field.is_filled(cell)) {
      const Obstacle obstacle = is_inside(cell) ? static_cast<Obstacle>(n) : Obstacle::edge;
      found = found == Obstacle::none || found == obstacle ? obstacle : Obstacle::several;
    }
    ++n;
  }
  return {piece.shape, move, found};
}

// Returns whether `attempt` is geometrically possible. A piece cannot be blocked by a cell that it already
// occupies, or by an edge that it does not approach.
inline bool is_possible(const MoveAttempt& attempt) {
  const Piece piece{attempt.shape};
  const auto from = piece.get_cells();
  const auto to = piece.apply_move(attempt.move).get_cells();
  if (attempt.obstacle == Obstacle::none) return true;
  if (attempt.obstacle == Obstacle::edge) {
    const auto [left, right] = std::ranges::minmax(from, {}, &FieldCell::column);
    const FieldCell lowest = std::ranges::max(from, {}, &FieldCell::row);
    return std::ranges::any_of(to, [&](FieldCell cell) {
      return cell.column < left.column || cell.column > right.column || cell.row > lowest.row;
    });
  }
  const FieldCell cell = to.at(static_cast<int>(attempt.obstacle) - static_cast<int>(Obstacle::cell_0));
  return std::ranges::find(from, cell) == from.end();
}

// The pattern of rows that one piece completes.
enum class RowClear : uint8_t { none, one, two_adjacent, two_apart, three_adjacent, three_apart, four };

inline RowClear classify_clear(const Playfield& settled) {
  const uint32_t full = settled.get_full_rows();
  if (full == 0) return RowClear::none;
  const bool adjacent = std::has_single_bit((full >> std::countr_zero(full)) + 1);
  switch (std::popcount(full)) {
    case 1:
      return RowClear::one;
    case 2:
      return adjacent ? RowClear::two_adjacent : RowClear::two_apart;
    case 3:
      return adjacent ? RowClear::three_adjacent : RowClear::three_apart;
    default:
      return RowClear::four;
  }
}

}  // namespace tetris
