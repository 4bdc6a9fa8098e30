// An automatic player. It chooses landings with the reference model, inserts random moves, and can target
// uncovered bins.
#pragma once

#include <functional>

#include <playtest/random.hpp>
#include "models/tetris/events.hpp"
#include "models/tetris/game.hpp"
#include "models/tetris/route_search.hpp"

namespace tetris {

using playtest::percent;

/// Predicates that tell whether an event would hit an uncovered bin.
struct CoverageGoals {
  std::function<bool(const MoveAttempt&)> is_uncovered_attempt;
  std::function<bool(RowClear)> is_uncovered_clear;
};

/// The strategy for one game.
struct PlayStrategy {
  int random_piece_count = 0;  // This many pieces land at random first, so that rows clear higher up.
  int piece_limit = 0;         // Pieces after this count land at random, which ends the game.
  int well_column = -1;        // The column that is reserved for a vertical I, or -1.
  playtest::Probability random_landing_probability;  // For all other pieces.
  int stack_top_row = 0;           // If nonzero, well_column is reserved until the stack reaches this row.
  bool lands_in_top_rows = false;  // Prefers landings in rows 1 and 2.
};

class AutoPlayer {
 public:
  explicit AutoPlayer(std::optional<CoverageGoals> goals = {}) : goals_{std::move(goals)} {}

  /// Builds each game's stack nearly to the top, and clears rows only there.
  bool builds_tall_stacks = false;

  /// Returns the next key to press.
  KeyMask get_next_key(const GameModel& game) {
    if (!game.is_running()) {
      choose_strategy();
      return start_key;
    }
    if (moves_.empty() || game.get_piece() != expected_ || game.get_field() != field_) plan_moves(game);
    Move move = moves_.back();
    moves_.pop_back();
    // Random moves test collisions with neighbouring cells, so most are inserted just before the piece
    // settles.
    if (random_.chance(percent(moves_.empty() ? 50 : 4))) {
      move = random_.pick({Move::rotate, Move::left, Move::right});
      moves_.clear();
    }
    expected_ = expected_.apply_move(move);
    return get_key_mask(move);
  }

 private:
  void choose_strategy() {
    piece_count_ = 0;
    target_.reset();
    strategy_ = {.random_piece_count = random_.pick({0, 0, 6, 12}),
                 .piece_limit = random_.pick({0, 30, 80}),
                 .well_column = random_.chance(percent(60)) ? random_.below(column_count) : -1,
                 .random_landing_probability = percent(random_.pick({0, 5, 20}))};
    if (builds_tall_stacks) {
      strategy_ = {.piece_limit = 60,
                   .well_column = random_.below(column_count),
                   .stack_top_row = random_.pick({3, 4, 4, 5, 6})};
      strategy_.lands_in_top_rows = random_.chance(percent(30));
    }
    if (!goals_) return;
    if (has_uncovered_clear()) {
      strategy_ = {.piece_limit = 80,
                   .well_column = random_.pick({0, column_count - 1}),
                   .random_landing_probability = percent(3)};
    } else {
      strategy_ = {};
    }
  }

  [[nodiscard]] bool has_uncovered_clear() const {
    for (int clear = 1; clear <= static_cast<int>(RowClear::four); ++clear) {
      if (goals_->is_uncovered_clear(static_cast<RowClear>(clear))) return true;
    }
    return false;
  }

  void plan_moves(const GameModel& game) {
    if (game.get_field() != field_) target_.reset();
    field_ = game.get_field();
    expected_ = game.get_piece();
    routes_.find_routes(field_, expected_);
    if (goals_ && plan_uncovered_attempt()) return;
    if (!target_ || std::ranges::find(routes_.get_landings(), *target_) == routes_.get_landings().end())
      target_ = choose_landing();
    plan_route_to(*target_, Move::down);
  }

  void plan_route_to(const Piece& target, Move last_move) {
    moves_ = routes_.get_moves_to(target);
    moves_.insert(moves_.begin(), last_move);
  }

  /// Plans a move that hits an uncovered bin, if one is reachable. Horizontal moves and rotations come first,
  /// because a blocked move down settles the piece.
  bool plan_uncovered_attempt() {
    std::array<std::optional<bool>, piece_shapes.size() * all_moves.size() * 8> gain_cache;
    const auto plan_if_uncovered = [&](const Piece& piece, Move move) {
      const MoveAttempt attempt = classify_move(field_, piece, move);
      auto& has_gain = gain_cache[(((attempt.shape * all_moves.size()) + static_cast<int>(move)) * 8) +
                                  static_cast<int>(attempt.obstacle)];
      if (!has_gain) has_gain = goals_->is_uncovered_attempt(attempt);
      if (*has_gain) plan_route_to(piece, move);
      return *has_gain;
    };
    for (const RouteSearch::SearchNode& node : routes_.get_nodes()) {
      for (const Move move : {Move::rotate, Move::left, Move::right}) {
        if (plan_if_uncovered(node.piece, move)) return true;
      }
    }
    return std::ranges::any_of(routes_.get_nodes(),
                               [&](const auto& node) { return plan_if_uncovered(node.piece, Move::down); });
  }

  Piece choose_landing() {
    ++piece_count_;
    if (strategy_.stack_top_row != 0 && std::popcount(field_.rows[strategy_.stack_top_row + 1]) > 5)
      strategy_.well_column = -1;
    const auto& landings = routes_.get_landings();
    if (goals_) {
      const auto found = std::ranges::find_if(landings, [&](const Piece& piece) {
        const RowClear clear = classify_clear(field_.merge_piece(piece));
        return clear != RowClear::none && goals_->is_uncovered_clear(clear);
      });
      if (found != landings.end()) return *found;
    }
    if (strategy_.lands_in_top_rows) {
      const Piece candidate = random_.pick(landings);
      if (candidate.row == 1 || (candidate.row == 2 && random_.chance(percent(25)))) return candidate;
    }
    if (piece_count_ <= strategy_.random_piece_count || piece_count_ > strategy_.piece_limit ||
        random_.chance(strategy_.random_landing_probability)) {
      return random_.pick(landings);
    }
    std::vector<int> costs;
    for (const Piece& piece : landings) costs.push_back(compute_cost(piece));
    return landings[std::ranges::min_element(costs) - costs.begin()];
  }

  /// Returns the cost of a landing, which is low if it is deep and leaves few holes and a flat surface.
  [[nodiscard]] int compute_cost(const Piece& piece) const {
    Playfield field = field_.merge_piece(piece);
    const int well_mask = strategy_.well_column < 0 ? 0 : 1 << strategy_.well_column;
    int cost = -5 * piece.row;
    if (std::ranges::any_of(piece.get_cells(),
                            [&](FieldCell cell) { return cell.column == strategy_.well_column; })) {
      const bool fills_well = piece.shape == Piece::make_initial(PieceKind::I).shape &&
                              std::popcount(field.rows[piece.row - 1]) > 8;
      cost += fills_well && strategy_.stack_top_row == 0 ? -1000 : 1000;
    }
    cost -= field.clear_full_rows() * (strategy_.stack_top_row == 0 ? 3 : 300);
    if (field.has_overflow()) cost += 500;
    unsigned above = 0;
    unsigned covered = 0;
    for (unsigned row : field.rows) {
      row |= well_mask;
      const unsigned walled = row << 1 | 1 | 1 << (column_count + 1);
      cost += (3 * std::popcount(walled ^ walled >> 1)) + (9 * std::popcount(row ^ above)) +
              (8 * std::popcount(covered & ~row));
      cost += 4 * std::popcount(~walled & walled << 1 & walled >> 1);
      covered |= above = row;
    }
    return cost + (9 * std::popcount(above ^ Playfield::full_row_mask));
  }

  playtest::Random random_{"player"};
  std::optional<CoverageGoals> goals_;
  PlayStrategy strategy_;
  int piece_count_ = 0;
  RouteSearch routes_;
  Playfield field_;  // The field that moves_ was planned for.
  Piece expected_;   // The expected position of the piece.
  std::optional<Piece> target_;
  std::vector<Move> moves_;  // In reverse order.
};

}  // namespace tetris
