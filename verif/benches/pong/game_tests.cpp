// Tests of the game logic and the knob. The testbench models the video RAM and drives the ticks.
#include <PongGame.hpp>
#include <bitset>
#include <playtest/image.hpp>

#include "models/pong/renderer.hpp"
#include "verif/benches/pong/game_env.hpp"

using namespace playtest;
using namespace pong;

/// Returns the corner in which the ball hit both a wall and a paddle: bit 0 for right, bit 1 for bottom.
static std::optional<int> get_corner(const StepResult& step) {
  if (!step.bounced || step.sound != SoundCode::paddle) return std::nullopt;
  return (step.observation.hit.right ? 1 : 0) + (step.observation.view.ball_y > 128 ? 2 : 0);
}

struct GameBench : Bench<PongGame> {
  Clock clk{*this, dut.clk_i, 10_MHz};
  Reset rst{*this, clk, dut.rst_ni, Active::low};
  Xadc xadc{*this, "xadc", clk, knob_address, dut.xadc_eoc_i, get_drp_pins(dut)};
  GameScoreboard<PongGame> scoreboard{*this, clk, dut, xadc};
  ShotDriver<PongGame> player{*this, scoreboard, xadc, 1, [this] { return send_ticks_until_step(); }};
  ImageScoreboard screen{*this, "screen"};
  Court ram = Court(std::size_t{256} * 256);
  bool ram_written = false;  // Since the last step.
  std::bitset<4> reached_corners;

  GameBench() {
    time_limit(60_s);
    clk.each_edge([this] {
      const auto access = dut.ram_o.get();
      std::uint8_t& pixel = ram[access.y << 8 | access.x];
      dut.ram_pixel_i = pixel;
      if (access.write) pixel = access.pixel, ram_written = true;
      if (!dut.step_o && dut.sound_o != 0) fail("sound_o is not zero while step_o is low");
    });
    scoreboard.seen.connect([this](const StepResult& step) {
      check_equal(static_cast<int>(step.sound), dut.sound_o, "the sound's code");
      check(dut.ready_o, "step_o is high while ready_o is low");
      if (const Court expected = render_court(step.observation.view); expected != ram) {
        screen.expect(render_screen(expected));
        screen.observe({800, 600, render_screen(ram)});
      }
      ram_written = false;
      if (const auto corner = get_corner(step)) reached_corners.set(*corner);
    });
  }

  /// Resets the DUT with random data in the RAM, and waits for the first serve.
  Task start_game(std::uint32_t seed) {
    rst.hold();
    for (auto& pixel : ram) pixel = random.bits(4);
    dut.seed_i = seed;
    co_await rst.pulse(1);
    check_equal(GameView{}, dut.view_o, "the view after a reset");
    // Two cycles to start, one for each pixel, and one to raise ready_o.
    co_await clk.cycles((256 * 256) + 2);
    check(!dut.ready_o, "ready_o rose before the court could be painted");
    co_await clk.edge();
    check(dut.ready_o, "ready_o is low after the court was painted");
    co_await within(1'200 * clk.period(), scoreboard.stepped.wait());
  }
  Task start_game() { return start_game(random.bits(11)); }

  Task send_tick() {
    dut.tick_i = true;
    co_await clk.edge();
    dut.tick_i = false;
    co_await clk.cycles(random.range(5, 7));
  }

  Task send_ticks_until_step() {
    co_await clk.cycles(24);  // The converter's latency.
    int ticks = 0;
    for (; !ram_written && ticks < 100; ++ticks) co_await send_tick();
    check_equal(scoreboard.last_step.wait_ticks, ticks, "the wait in ticks");
    const std::uint64_t start_cycle = clk.cycle();
    co_await send_tick();  // A tick during a step must be ignored.
    co_await scoreboard.stepped.wait();
    // Blanking lasts 7,392 cycles, and 2,376 are left after the last of 20 ticks.
    const bool scored =
        scoreboard.last_step.sound == SoundCode::out || scoreboard.last_step.sound == SoundCode::serve;
    check(clk.cycle() - start_cycle < (scored ? 1'200 : 400), "a step takes {} cycles",
          clk.cycle() - start_cycle);
  }
};

PLAYTEST(GameBench, plays_random_shots, .seeds = 10) {
  co_await start_game();
  co_await player.run(generate_random_shots(setting("shots", 8), percent(20)));
}

PLAYTEST(GameBench, aims_by_the_paddles_zones, .seeds = 10) {
  co_await start_game();
  co_await player.run(generate_zone_boundary_shots(player.last_arrival_row));
}

PLAYTEST(GameBench, speeds_up_until_the_next_serve, .seeds = 10) {
  const GameSetup setup =
      find_game_setup(random, 3'000, [](const StepResult& step) { return step.hits == 11; });
  co_await start_game(setup.seed);
  for (int count = 0; count < 6; ++count) co_await player.send(setup.shot);
  check(scoreboard.last_step.hits >= 9, "the rally has {} hits, expected at least 9",
        scoreboard.last_step.hits);
  co_await player.run(generate_misses(2));
}

PLAYTEST(GameBench, rebounds_from_each_corner, .seeds = 3) {
  for (const int corner : {0, 1, 2, 3}) {
    const GameSetup setup =
        find_game_setup(random, 360, [corner](const StepResult& step) { return get_corner(step) == corner; });
    co_await start_game(setup.seed);
    for (int count = 0; count <= 1 - (corner % 2); ++count) co_await player.send(setup.shot);
    check(reached_corners.test(corner), "the ball did not rebound from corner {}", corner);
  }
}

PLAYTEST(GameBench, restarts_when_the_computer_wins, .seeds = 3) {
  co_await start_game(0);
  co_await player.run(generate_misses(12));
  check_equal(1, scoreboard.game.get_view().left_score, "the score in the second match");
}

PLAYTEST(GameBench, restarts_when_the_player_wins, .suite = Suite::nightly, .seeds = 5) {
  co_await start_game();
  background(player.run(generate_endless_returns()));
  while (!scoreboard.last_step.restarted) co_await scoreboard.stepped.wait();
}

PLAYTEST(GameBench, reset_during_a_step_restarts_game, .seeds = 5) {
  co_await start_game();
  co_await player.run(generate_misses(1));
  for (int round = 0; round < 2; ++round) {
    for (int count = 0; count < scoreboard.last_step.wait_ticks; ++count) co_await send_tick();
    co_await clk.cycles(random.range(1, 300));
    co_await start_game();
  }
  co_await player.run(generate_misses(1));
}
