// Compares the control, datapath and merge blocks with the model of the rules.
#pragma once

#include <TetrisGame.hpp>
#include <playtest/playtest.hpp>
#include "coverage/tetris/game_coverage.hpp"
#include "models/tetris/timing.hpp"

namespace tetris {

inline constexpr int short_gravity_cycles = 45;  // GravityCycles of the model TetrisGame.

/// The DUT is ready in the states idle and hold: there it must equal the model, and accept the next event. In
/// all other states it is busy, for at most max_step_cycles.
class GameChecker : public Component {
 public:
  GameChecker(Component& parent, Clock& clock, const TetrisGame& dut, GameCoverage& coverage)
      : Component{parent, "checker"}, dut_{dut}, coverage_{coverage} {
    clock.each_edge([this] { check_cycle(); });
  }

  GameModel game;
  bool has_cleared_top_row = false;  // The top visible row, in any game.

  [[nodiscard]] ControlState get_dut_state() const { return static_cast<ControlState>(dut_.state_o.bits()); }
  [[nodiscard]] std::size_t outstanding() const override { return step_ ? 1 : 0; }

  void reset_phase() override {
    game = {};
    step_.reset();
    frame_count_ = hold_cycles_ = busy_cycles_ = 0;
  }

 private:
  struct PiecePose {
    int row;
    int column;
    PieceKind kind;
    int orientation;
    bool operator==(const PiecePose&) const = default;
  };

  void check_cycle() {
    const ControlState state = get_dut_state();
    const auto pending = static_cast<KeyMask>(dut_.pending_i.bits());
    coverage_.control.sample({state, pending});
    if (state == ControlState::idle || state == ControlState::hold) {
      check_ready_outputs();
      check_equal(game.is_running() ? accept_move(pending) : accept_start(pending), dut_.taken_o.bits(),
                  "taken_o");
    } else {
      check_busy_outputs();
    }
    if (dut_.frame_i) ++frame_count_;
  }

  void check_ready_outputs() {
    step_.reset();
    busy_cycles_ = 0;
    check_equal(game.is_running() ? ControlState::hold : ControlState::idle, get_dut_state(), "state_o");
    check(!dut_.clearing_o, "clearing_o is high although no piece is settling");
    check_equal(game.get_field().rows, dut_.field_o, "field_o");
    check_equal(game.get_merged_field().get_visible_rows(), dut_.picture_o, "picture_o");
    if (!game.is_running()) return;
    const Piece& piece = game.get_piece();
    const PieceShape& shape = piece_shapes[piece.shape];
    check_equal(PiecePose{piece.row, piece.column, shape.kind, 1 << shape.rotation}, dut_.piece_o, "piece_o");
  }

  void check_busy_outputs() {
    if (!step_) fail("state_o is {} without a key or a gravity step", get_dut_state());
    const GameStep& step = *step_;
    check(++busy_cycles_ <= max_step_cycles, "a step takes more than {} cycles", max_step_cycles);
    check(dut_.taken_o.bits() == 0, "taken_o is {:05b} during a step, expected 0", dut_.taken_o.bits());
    if (dut_.clearing_o) {
      check(step.cleared.has_value(), "clearing_o is high although no piece is settling");
      return;
    }
    // The video block may latch picture_o in any cycle in which clearing_o is low.
    const auto picture = dut_.picture_o.as<VisibleRows>();
    if (picture == step.before.get_visible_rows()) return;
    if (step.cleared && picture == step.cleared->get_visible_rows()) return;
    check_equal(step.after.get_visible_rows(), picture, "picture_o during a step");
  }

  // Both functions return the keys that the DUT must accept or discard in this cycle.
  KeyMask accept_start(KeyMask pending) {
    if ((pending & start_key) != 0) step_ = game.start_game(frame_count_);
    return pending;
  }

  KeyMask accept_move(KeyMask pending) {
    const std::optional<Move> move =
        ++hold_cycles_ == short_gravity_cycles ? Move::down : select_move(pending);
    if (!move) return pending & start_key;
    if (move == Move::down) hold_cycles_ = 0;
    coverage_.moves.sample(classify_move(game.get_field(), game.get_piece(), *move));
    const GameStep& step = step_.emplace(game.apply_move(*move));
    if (step.cleared) {
      coverage_.clears.sample(classify_clear(step.before));
      has_cleared_top_row |= step.before.rows[hidden_row_count] == Playfield::full_row_mask;
    }
    return pending & (get_key_mask(*move) | start_key);
  }

  const TetrisGame& dut_;
  GameCoverage& coverage_;
  std::optional<GameStep> step_;  // The event that the DUT has yet to complete.
  std::uint32_t frame_count_ = 0;
  int hold_cycles_ = 0;  // Since the last step down.
  int busy_cycles_ = 0;
};

}  // namespace tetris
