// Compares the demonstration game with its reference model. A stub replaces the engine's registers and
// supplies synthetic collisions.
#include <WizardGame.hpp>
#include <playtest/playtest.hpp>

#include "agents/apb.hpp"
#include "coverage/sprites/wizard_coverage.hpp"
#include "sequences/sprites/game_sequences.hpp"

namespace sprites {

using namespace playtest;

/// Drives each game step, and collects the scene that the game writes. BACKGROUND is the last register
/// written.
struct EngineStub : Driver<GameInput> {
  EngineStub(Component& parent, Clock& clock, WizardGame& ports)
      : Driver{parent, "engine"}, clk{clock}, dut{ports} {
    apb.seen.connect([this](const ApbTransfer& transfer) {
      if (transfer.write) file.write(transfer.address, transfer.data);
      ++transfers[transfer.write ? 1 : 0];
      if (transfer.address == get_address(RegisterKind::background)) publish_scene();
    });
  }

  Task drive(const GameInput& input) override {
    co_await clk.cycles(item_random().range(1, 4));
    std::ranges::copy(input.bat_collisions, file.collisions.begin());
    dut.pad_i = input.pad;
    dut.step_i = true;
    steps.write(input);
    co_await clk.edge();
    dut.step_i = false;
    co_await within(20_us, scene_ended.wait());
  }

  void publish_scene() {
    scenes.write(std::exchange(file, {}).scene);
    check(transfers[0] <= 2 && transfers[1] == 50,
          "a game step made {} reads and {} writes, expected at most 2 and exactly 50", transfers[0],
          transfers[1]);
    transfers = {};
    scene_ended.notify();
  }

  Clock& clk;
  WizardGame& dut;
  RegisterFile file{};
  std::array<int, 2> transfers{};
  Event scene_ended{"end of a scene"};
  AnalysisPort<GameInput> steps{*this, "steps"};
  AnalysisPort<SpriteScene> scenes{*this, "scenes"};
  ApbCompleter apb{
      *this,
      "apb",
      clk,
      {dut.psel_o, dut.penable_o, dut.pwrite_o, dut.paddr_o, dut.pwdata_o, dut.prdata_i, dut.pready_i},
      [this](ApbTransfer& transfer) {
        const std::optional<std::uint32_t> word = file.read(transfer.address);
        if (!word) fail("APB access to unmapped address {:#x}", transfer.address);
        transfer.waits = apb.random.pick({0, 1, 1, 3});
        if (!transfer.write) transfer.data = *word;
      }};
};

struct GameBench : Bench<WizardGame> {
  Clock clk{*this, dut.clk_i};
  Reset rst{*this, clk, dut.rst_ni, Active::low};
  EngineStub engine{*this, clk, dut};
  WizardModel model;
  WizardCoverage coverage{*this, model, engine.steps};
  Scoreboard<SpriteScene> board{
      *this, "board",
      engine.steps | [this](const GameInput& input) { return model.apply_input(input), model.get_scene(); },
      engine.scenes};

  Task restart_game() {
    co_await rst.pulse();
    model = {};
    board.expect(model.get_scene());
    co_await within(20_us, engine.scene_ended.wait());
  }
};

PLAYTEST(GameBench, matches_model_on_directed_inputs) {
  co_await restart_game();
  for (const InputProfile& profile : directed_profiles) co_await engine.run(generate_game_inputs(profile));
}

PLAYTEST(GameBench, matches_model_on_random_inputs) {
  for (int game = 0; game < 3; ++game) {
    co_await restart_game();
    for (int i = 0; i < 8; ++i) co_await engine.run(generate_game_inputs(make_random_profile(random)));
  }
}

}  // namespace sprites
