// Breadth-first search for the positions that a falling piece can reach, and the shortest route to each.
#pragma once

#include <vector>

#include "models/tetris/rules.hpp"

namespace tetris {

class RouteSearch {
 public:
  void find_routes(const Playfield& field, const Piece& start) {
    nodes_.assign(1, {start, 0, Move::down});
    landings_.clear();
    const auto free = find_free_columns(field, piece_shapes[start.shape].kind);
    auto unvisited = free;
    unvisited[piece_shapes[start.shape].rotation][start.row] &= ~(1 << start.column);
    for (std::size_t parent_index = 0; parent_index < nodes_.size(); ++parent_index) {
      for (const Move move : all_moves) {
        const Piece next = nodes_[parent_index].piece.apply_move(move);
        const int rotation = piece_shapes[next.shape].rotation;
        const int column = 1 << (next.column & 15);
        if (move == Move::down && (free[rotation][next.row] & column) == 0)
          landings_.push_back(nodes_[parent_index].piece);
        if ((unvisited[rotation][next.row] & column) == 0) continue;
        unvisited[rotation][next.row] &= ~column;
        nodes_.push_back({next, parent_index, move});
      }
    }
  }

  struct SearchNode {
    Piece piece;
    std::size_t parent_index;
    Move move;
  };
  /// Returns the reachable positions, nearest first.
  [[nodiscard]] const std::vector<SearchNode>& get_nodes() const { return nodes_; }
  /// Returns the positions at which a move down settles the piece.
  [[nodiscard]] const std::vector<Piece>& get_landings() const { return landings_; }

  /// Returns the moves that lead to `goal`, in reverse order.
  [[nodiscard]] std::vector<Move> get_moves_to(const Piece& goal) const {
    std::vector<Move> moves;
    auto index =
        static_cast<std::size_t>(std::ranges::find(nodes_, goal, &SearchNode::piece) - nodes_.begin());
    for (; index != 0; index = nodes_.at(index).parent_index) moves.push_back(nodes_.at(index).move);
    return moves;
  }

 private:
  using ColumnSets =
      std::array<std::array<uint16_t, row_count + 1>, 4>;  // Indexed by rotation and pivot row.

  static ColumnSets find_free_columns(const Playfield& field, PieceKind kind) {
    ColumnSets sets{};
    for (const PieceShape& shape : piece_shapes) {
      for (int row = 1; shape.kind == kind && row < row_count; ++row) {
        int columns = Playfield::full_row_mask;
        for (const FieldCell cell : shape.cells) {
          const int empty =
              row + cell.row < row_count ? field.rows[row + cell.row] ^ Playfield::full_row_mask : 0;
          columns &= empty << 1 >> (cell.column + 1);
        }
        sets[shape.rotation][row] = columns;
      }
    }
    return sets;
  }

  std::vector<SearchNode> nodes_;
  std::vector<Piece> landings_;
};

}  // namespace tetris
