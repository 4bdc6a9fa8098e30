// Tests of the sound path, from posted codes to the I2S pins. The testbench models the ROM.
#include <PongSound.hpp>
#include <playtest/playtest.hpp>

#include "models/common/memory_image.hpp"
#include "sequences/pong/sound_sequences.hpp"
#include "verif/benches/pong/sound_scoreboard.hpp"

using namespace playtest;
using namespace pong;

struct SoundBench : Bench<PongSound> {
  struct SoundCodeDriver : Driver<SoundRequest> {
    explicit SoundCodeDriver(SoundBench& parent) : Driver{parent, "game"}, bench{parent} {}

    Task drive(const SoundRequest& request) override {
      co_await bench.game_clk.edge();
      bench.dut.post_i = true;
      bench.dut.code_i = request.code;
      co_await bench.game_clk.edge();
      bench.sound_scoreboard.expect_code(request.code);
      bench.dut.post_i = false;
      bench.dut.code_i = item_random().bits(3);
      co_await bench.game_clk.cycles(request.gap);
    }

    SoundBench& bench;
  };

  Clock game_clk{*this, dut.game_clk_i};
  Clock audio_clk{*this, dut.audio_clk_i};
  Reset game_rst{*this, game_clk, dut.game_rst_ni, Active::low};
  Reset audio_rst{*this, audio_clk, dut.audio_rst_ni, Active::low};
  SoundScoreboard sound_scoreboard{*this, audio_clk, {dut.i2s_bclk_o, dut.i2s_lrclk_o, dut.i2s_data_o}};
  SoundCodeDriver code_driver{*this};
  std::vector<std::uint8_t> rom = models::read_memory_image<std::uint8_t>(design_file("sounds.hex"));

  SoundBench() {
    audio_clk.each_edge([this] { dut.rom_data_i = rom.at(dut.rom_addr_o); });
  }

  Task reset_and_wait() {
    co_await join(game_rst.pulse(2), audio_rst.pulse(2));
    check(!dut.i2s_bclk_o && !dut.i2s_lrclk_o, "i2s_bclk_o and i2s_lrclk_o must be low at the end of reset");
    co_await sound_scoreboard.wait_for_silence();
  }

  void load_random_rom(int min_samples) {
    SoundRom generated = make_random_rom(random, min_samples);
    rom = std::move(generated.bytes);
    sound_scoreboard.sounds = std::move(generated.sounds);
  }

  Task play_code(int code) {
    const SoundRequest request{code};
    co_await code_driver.send(request);
    co_await sound_scoreboard.wait_for_silence();
  }
};

PLAYTEST(SoundBench, plays_each_recorded_sound, .seeds = 1) {
  co_await reset_and_wait();
  for (const int code : {1, 2, 3, 4}) co_await play_code(code);
  sound_scoreboard.audio.save("sounds.wav");
}

PLAYTEST(SoundBench, skips_every_chunk_but_data) {
  co_await reset_and_wait();
  for (int round = 0; round < 8; ++round) {
    load_random_rom(0);
    for (const int code : {1, 2, 3, 4}) co_await play_code(code);
  }
}

PLAYTEST(SoundBench, ignores_other_codes) {
  load_random_rom(1);
  co_await reset_and_wait();
  for (const int code : {1, 0, 2, 5, 3, 6, 4, 7}) co_await play_code(code);
}

PLAYTEST(SoundBench, mailbox_holds_one_code) {
  load_random_rom(1);
  co_await reset_and_wait();
  co_await code_driver.run(generate_sound_requests(setting("items", 400), 4'000));
  co_await sound_scoreboard.wait_for_silence();
}

PLAYTEST(SoundBench, reset_stops_playback) {
  load_random_rom(4);
  for (int round = 0; round < 10; ++round) {
    co_await reset_and_wait();
    co_await code_driver.run(generate_sound_requests(4, 1'000));
  }
}
