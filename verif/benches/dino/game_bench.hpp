// Compares every slot of every frame of the game logic with the reference model, without the painter or
// video.
#pragma once

#include <bit>

#include "DinoGame.hpp"
#include "coverage/dino/game_coverage.hpp"
#include "models/dino/renderer.hpp"
#include "playtest/playtest.hpp"

namespace dino {

/// A Scene with its layers named, for messages.
struct SceneLayers {
  std::array<SpriteSlot, 2> ground, stars;
  std::array<SpriteSlot, 6> clouds;
  SpriteSlot moon;
  std::array<SpriteSlot, 7> obstacles;
  SpriteSlot dino;
  std::array<SpriteSlot, 5> score;
  std::array<SpriteSlot, 6> high_score;
  SpriteSlot game_over, lives;
};

struct GameFrame {
  SceneLayers slots;
  int night_rate;
};

/// Steps the game, and reads each frame back as the painter would.
class GameDriver : public Driver<HeldControls> {
 public:
  GameDriver(Component& parent, Clock& clock, DinoGame& dut)
      : Driver{parent, "player"}, clock_{clock}, dut_{dut} {}

  AnalysisPort<Controls> stepped{*this, "stepped"};
  AnalysisPort<GameFrame> seen{*this, "seen"};

  Task read_frame() {
    Scene slots;
    for (int index = 0; index <= slot_count; ++index) {
      dut_.slot_index_i = index % slot_count;
      co_await clock_.edge();
      if (index > 0) slots[index - 1] = dut_.slot_o.as<SpriteSlot>();
    }
    seen.write({std::bit_cast<SceneLayers>(slots), dut_.night_rate_o});
  }

 private:
  static constexpr int max_step_cycles = 80;

  Task drive(const HeldControls& held) override {
    for (int frame = 0; frame < held.frames; ++frame) {
      const Controls& controls = held.controls;
      dut_.controls_i = controls;
      dut_.step_i = true;
      stepped.write(controls);
      co_await clock_.edge();
      // The DUT must sample the controls only with step_i.
      dut_.controls_i = Controls{!controls.jump, !controls.duck, !controls.use_sensor, 0};
      dut_.step_i = false;
      const std::uint64_t deadline = clock_.cycle() + max_step_cycles;
      co_await clock_.until([&] { return dut_.done_o || clock_.cycle() > deadline; });
      if (!dut_.done_o) fail("a step took more than {} cycles", max_step_cycles);
      co_await read_frame();
    }
  }

  Clock& clock_;
  DinoGame& dut_;
};

struct GameBench : Bench<DinoGame> {
  Clock clk{*this, dut.clk_i, 100_MHz / 3};
  Reset rst{*this, clk, dut.rst_ni, Active::low};
  GameDriver player{*this, clk, dut};
  Scoreboard<GameFrame> frames{*this, "frames", player.seen};
  GameCoverage coverage{*this};
  Game game;
  int top_speed = 0;  // The maxima over all games.
  int night_count = 0;
  bool has_crashed_at_night = false;

  GameBench() {
    player.stepped.connect([this](const Controls& controls) {
      const PreviousFrame before = PreviousFrame::capture_state(game);
      game.step_frame(controls);
      expect_frame();
      coverage.sample({before, controls, game});
      const World& world = game.get_world();
      top_speed = std::max(top_speed, world.speed);
      night_count = std::max(night_count, world.night.count);
      has_crashed_at_night |= game.get_state() == GameState::crashed && world.night.is_dark();
    });
  }

  Task run_sequence(Sequence<HeldControls> control_sequence) {
    co_await rst.pulse();
    expect_frame();
    co_await player.read_frame();
    co_await player.run(std::move(control_sequence));
    metric("frames", game.get_frame_count());
  }

 private:
  void expect_frame() {
    frames.expect({std::bit_cast<SceneLayers>(make_scene(game)), game.get_world().night.rate});
  }
};

}  // namespace dino
