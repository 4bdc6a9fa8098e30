// Functional coverage of the Tetris game logic.
#pragma once

#include <playtest/coverage.hpp>
#include "models/tetris/events.hpp"
#include "models/tetris/game.hpp"

namespace tetris {

using namespace playtest;

struct MoveCoverage : Covergroup<MoveAttempt> {
  explicit MoveCoverage(Component& parent) : Covergroup{parent, "steps"} {
    Bins shapes;
    for (int number = 0; const PieceShape& shape : piece_shapes) {
      shapes.emplace_back(fmt::format("{}{}", describe(shape.kind), shape.rotation + 1), number++);
    }
    Bins obstacles = each_value<Obstacle>();
    obstacles.pop_back();  // Excludes `several`, which could mask a cell that the DUT does not test.
    cross("attempts", {point("shape", &MoveAttempt::shape, shapes), point("step", &MoveAttempt::move),
                       point("obstacle", &MoveAttempt::obstacle, obstacles)})
        .illegal([](const Cross::Values& v) {
          return !is_possible({static_cast<int>(v[0]), static_cast<Move>(v[1]), static_cast<Obstacle>(v[2])});
        });
  }
};

struct ClearCoverage : Covergroup<RowClear> {
  explicit ClearCoverage(Component& parent) : Covergroup{parent, "clears"} { point("rows", std::identity{}); }
};

/// The values of state_o.
enum class ControlState : std::uint8_t {
  idle,
  new_piece,
  hold,
  down,
  move,
  shift,
  remove_1,
  remove_2,
  isdie,
  stop
};

struct ControlCycle {
  ControlState state;
  KeyMask pending;
};

struct ControlCoverage : Covergroup<ControlCycle> {
  explicit ControlCoverage(Component& parent) : Covergroup{parent, "control"} {
    using enum ControlState;
    point("state", &ControlCycle::state,
          each_value<ControlState>() +
              Bins{transition("game_over_and_new_game", {isdie, stop, idle, new_piece}),
                   transition("blocked_move", {hold, move, hold}),
                   transition("next_piece", {remove_2, isdie, new_piece})});
    point(
        "keys_at_once", [](ControlCycle c) { return c.state == hold ? c.pending % start_key : -1; },
        each_value(0, 15));
    event("start_during_a_game", [](ControlCycle c) { return c.state == hold && c.pending >= start_key; });
    event("step_before_a_game", [](ControlCycle c) { return c.state == idle && c.pending % start_key != 0; });
    event("press_while_busy", [](ControlCycle c) { return c.state == remove_2 && c.pending != 0; });
  }
};

struct GameCoverage {
  explicit GameCoverage(Component& parent) : moves{parent}, clears{parent}, control{parent} {}

  [[nodiscard]] std::size_t count_holes() const { return moves.holes() + clears.holes() + control.holes(); }

  MoveCoverage moves;
  ClearCoverage clears;
  ControlCoverage control;
};

}  // namespace tetris
