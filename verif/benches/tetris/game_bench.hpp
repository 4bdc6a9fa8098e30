// The testbench of the control, datapath and merge blocks.
#pragma once

#include "sequences/tetris/game_sequences.hpp"
#include "verif/benches/tetris/game_checker.hpp"

namespace tetris {

/// Replaces the keys block: holds each press in pending_i until taken_o acknowledges it. The next press can
/// therefore arrive while the control is busy.
class PressDriver : public Driver<KeyPress> {
 public:
  PressDriver(Component& parent, Clock& clock, TetrisGame& dut)
      : Driver{parent, "keys"}, clock_{clock}, dut_{dut} {}

 private:
  Task drive(const KeyPress& press) override {
    dut_.frame_i = press.frames;
    co_await clock_.cycles(press.pause);
    std::uint64_t pending = press.keys;
    do {
      dut_.pending_i.set_bits(pending);
      co_await clock_.edge();
      pending &= ~dut_.taken_o.bits();
    } while (pending != 0);
    dut_.pending_i.set_bits(0);
  }

  Clock& clock_;
  TetrisGame& dut_;
};

struct GameBench : Bench<TetrisGame> {
  Clock clk{*this, dut.clk_i, 25_MHz};
  Reset rst{*this, clk, dut.rst_ni, Active::low};
  PressDriver keys{*this, clk, dut};
  GameCoverage coverage{*this};
  GameChecker checker{*this, clk, dut, coverage};
  const GameModel& game = checker.game;

  CoverageGoals make_coverage_goals() {
    return {[this](const MoveAttempt& attempt) { return coverage.moves.gain(attempt) > 0; },
            [this](RowClear clear) { return coverage.clears.gain(clear) > 0; }};
  }

  /// Waits until just after the edge at which the DUT enters `state`.
  Task wait_for_state(ControlState state) {
    co_await when([this, state] { return checker.get_dut_state() == state; });
  }
};

}  // namespace tetris
