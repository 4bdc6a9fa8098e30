// The reference model of the rules. It has no clock: each event has its whole effect at once.
#pragma once

#include <cstdint>
#include <optional>

#include "models/common/lfsr.hpp"
#include "models/tetris/rules.hpp"

namespace tetris {

// A set of keys: one bit for each Move, then start.
using KeyMask = uint8_t;
constexpr KeyMask get_key_mask(Move move) { return 1 << static_cast<int>(move); }
inline constexpr KeyMask start_key = 1 << 4;
inline constexpr int key_count = 5;

// Returns the move with the highest priority in `keys`, if there is one.
constexpr std::optional<Move> select_move(KeyMask keys) {
  for (const Move move : {Move::down, Move::rotate, Move::left, Move::right}) {
    if ((keys & get_key_mask(move)) != 0) return move;
  }
  return std::nullopt;
}

// The effect of one event, from which the pictures that may be displayed during it follow.
struct GameStep {
  Playfield before;                    // With the falling piece.
  Playfield after;                     // With the falling piece. Empty if the game ended.
  std::optional<Playfield> cleared{};  // If the piece settled: the field without its full rows.
};

class GameModel {
 public:
  // Starts a game whose pieces are drawn from `seed`. Has no effect during a game.
  GameStep start_game(uint32_t seed) {
    const Playfield before = get_merged_field();
    if (!is_running_) {
      is_running_ = true;
      lfsr_.seed(seed);
      draw_piece();
    }
    return {before, get_merged_field()};
  }

  // Moves the piece if it fits. A blocked move down settles it. Has no effect between games.
  GameStep apply_move(Move move) {
    const Playfield before = get_merged_field();
    if (!is_running_) return {before, before};
    if (const Piece moved = piece_.apply_move(move); field_.can_fit(moved)) {
      piece_ = moved;
    } else if (move == Move::down) {
      Playfield cleared = before;
      cleared.clear_full_rows();
      is_running_ = !cleared.has_overflow();
      field_ = is_running_ ? cleared : Playfield{};
      draw_piece();
      return {before, get_merged_field(), cleared};
    }
    return {before, get_merged_field()};
  }

  [[nodiscard]] bool is_running() const { return is_running_; }
  [[nodiscard]] const Playfield& get_field() const { return field_; }
  [[nodiscard]] const Piece& get_piece() const { return piece_; }  // Valid during a game.
  [[nodiscard]] Playfield get_merged_field() const {
    return is_running_ ? field_.merge_piece(piece_) : field_;
  }

 private:
  void draw_piece() {
    piece_ = Piece::make_initial(static_cast<PieceKind>(lfsr_.value() % 7));
    lfsr_.draw();
  }

  bool is_running_ = false;
  models::Lfsr lfsr_;
  Playfield field_;
  Piece piece_;
};

}  // namespace tetris
