// The scoreboard and the driver that every testbench with the game's ports shares.
#pragma once

#include <playtest/playtest.hpp>

#include "agents/xadc.hpp"
#include "coverage/pong/game_coverage.hpp"
#include "models/pong/parameters.hpp"
#include "sequences/pong/shot_sequences.hpp"

namespace pong {

/// Compares each step with the reference model, whose input is the codes that the XADC agent returned. The
/// knob's level must be stable when a step starts.
template <class Ports>
class GameScoreboard : public playtest::Component {
 public:
  GameScoreboard(Component& parent, playtest::Clock& clock, Ports& dut, playtest::Xadc& xadc,
                 const GameParameters& expected_parameters = {})
      : Component{parent, "scoreboard"}, parameters{expected_parameters}, dut_{dut} {
    xadc.seen.connect([this](int code) { filter_.add_sample(code); });
    clock.each_edge([this] {
      if (dut_.step_o) {
        check_step();
      } else if ((dut_.hit_o.bits() | dut_.miss_o.bits()) != 0) {
        fail("hit_o or miss_o is set while step_o is low");
      }
    });
  }

  void reset_phase() override {
    filter_ = {};
    last_step = {};
    step_count = 0;
  }

  const GameParameters parameters;
  Game game;
  StepResult last_step;
  int step_count = 0;
  playtest::AnalysisPort<StepResult> seen{*this, "seen"};
  playtest::Event stepped{"a step"};

 private:
  void check_step() {
    if (step_count++ == 0) game = Game{dut_.seed_i, parameters.winning_score};
    const StepResult step = game.run_step(parameters.knob.get_paddle_y(filter_.get_level()));
    const Observation actual{dut_.view_o.template as<GameView>(), dut_.hit_o.template as<Sides>(),
                             dut_.miss_o.template as<Sides>()};
    check_equal(step.observation, actual, "the step");
    seen.write(step);
    last_step = step;
    stepped.notify();
  }

  Ports& dut_;
  KnobFilter filter_;
  PlayCoverage coverage_{*this, seen};
};

/// Drives each shot through the XADC until the ball is hit or missed. It alternates between sending
/// `conversions` codes and awaiting `advance_game`.
template <class Ports>
class ShotDriver : public playtest::Driver<Shot> {
 public:
  ShotDriver(Component& parent, GameScoreboard<Ports>& scoreboard, playtest::Xadc& xadc, int conversions,
             std::function<playtest::Task()> advance_game)
      : Driver{parent, "player"},
        scoreboard_{scoreboard},
        xadc_{xadc},
        conversions_{conversions},
        advance_game_{std::move(advance_game)} {
    xadc.noise(3);
    scoreboard.seen.connect([this](const StepResult& step) {
      last_arrival_row = step.paddle_row.value_or(last_arrival_row);
      shot_done_ = shot_done_ || step.observation.hit.right || step.observation.miss.right;
    });
  }

  /// The row of the paddle at which the last ball arrived.
  int last_arrival_row = 0;

 private:
  playtest::Task drive(const Shot& shot) override {
    for (shot_done_ = false; !shot_done_;) {
      knob_controller_.set_target(shot, scoreboard_.game);
      for (int count = 0; count < conversions_; ++count) {
        const playtest::Conversion conversion{knob_controller_.step_code()};
        co_await xadc_.send(conversion);
      }
      co_await advance_game_();
    }
  }

  GameScoreboard<Ports>& scoreboard_;
  playtest::Xadc& xadc_;
  int conversions_;
  std::function<playtest::Task()> advance_game_;
  KnobController knob_controller_{scoreboard_.parameters.knob};
  bool shot_done_ = false;
};

template <class Ports>
playtest::DrpPins get_drp_pins(Ports& dut) {
  return {dut.xadc_den_o, dut.xadc_dwe_o, dut.xadc_daddr_o, dut.xadc_drdy_i, dut.xadc_do_i};
}

}  // namespace pong
