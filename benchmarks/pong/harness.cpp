// Random shots at Pong's game, through a noisy XADC, with each step and the whole video RAM compared.
#include "benchmarks/harness.hpp"

#include <Vdut.h>

#include "models/pong/player.hpp"
#include "models/pong/renderer.hpp"

using namespace pong;

namespace {

class GameHarness {
 public:
  explicit GameHarness(harness::Run& run) : run_{run} {
    for (auto& pixel : ram_) pixel = run_.range(0, 15);
    dut_.seed_i = run_.range(0, 2047);
    game_ = Game{dut_.seed_i};
    dut_.rst_ni = 0;
    for (int i = 0; i < 2; ++i) toggle_clock();
    dut_.rst_ni = 1;
    finish_step();
  }

  void play_shot(Shot shot) {
    do {
      knob_controller_.set_target(shot, game_);
      send_conversion(std::clamp(knob_controller_.step_code() + run_.range(-3, 3), 0, 4095));
      run_cycles(24);
      int ticks = 0;
      for (; !written_ && ticks < 100; ++ticks) send_tick();
      if (harness::checking && ticks != step_.wait_ticks) run_.report_failure("the wait differs");
      send_tick();
      finish_step();
    } while (!step_.observation.hit.right && !step_.observation.miss.right);
  }

  std::array<std::uint64_t, 256> bins{};

 private:
  void toggle_clock() {
    dut_.clk_i = 0;
    dut_.eval();
    dut_.clk_i = 1;
    dut_.eval();
    ++run_.cycles;
  }

  void run_cycle() {
    const std::uint32_t access = dut_.ram_o;
    toggle_clock();
    std::uint8_t& pixel = ram_[access >> 4 & 0xffff];
    dut_.ram_pixel_i = pixel;
    if ((access >> 20) != 0) pixel = access & 15, written_ = true;
    if constexpr (harness::checking) {
      if (dut_.xadc_den_o && !std::exchange(unread_, false)) run_.report_failure("a read has no conversion");
      if (!dut_.step_o && (dut_.hit_o | dut_.miss_o | dut_.sound_o) != 0)
        run_.report_failure("hit_o, miss_o or sound_o is set while step_o is low");
    }
  }
  void run_cycles(int cycles) {
    while (cycles-- > 0) run_cycle();
  }
  void pulse_pin(CData& pin) {
    pin = 1;
    run_cycle();
    pin = 0;
  }
  void send_tick() {
    pulse_pin(dut_.tick_i);
    run_cycles(run_.range(5, 7));
  }

  void send_conversion(int code) {
    unread_ = true;
    pulse_pin(dut_.xadc_eoc_i);
    for (int wait_cycles = 0; !dut_.xadc_den_o; run_cycle()) {
      if (++wait_cycles > 64) run_.report_failure("a conversion was not read");
    }
    if (harness::checking && (dut_.xadc_dwe_o || dut_.xadc_daddr_o != knob_address))
      run_.report_failure("a DRP access is a write or has the wrong address");
    for (int latency = run_.range(1, 12); latency > 0; --latency) {
      dut_.xadc_do_i = run_.range(0, 0xffff);
      run_cycle();
    }
    dut_.xadc_do_i = code << 4 | run_.range(0, 15);
    pulse_pin(dut_.xadc_drdy_i);
    filter_.add_sample(code);
  }

  // Even the bare loop runs the game's model, since the player aims by it.
  void finish_step() {
    for (int wait_cycles = 0; !dut_.step_o; run_cycle()) {
      if (++wait_cycles > 70'000) run_.report_failure("a step does not end");
    }
    step_ = game_.run_step(KnobRange{}.get_paddle_y(filter_.get_level()));
    written_ = false;
    if constexpr (harness::checking) compare_step(), sample_coverage();
  }

  void compare_step() const {
    const auto& [view, hit, miss] = step_.observation;
    std::uint64_t packed = 0;
    for (const int field : {view.ball_x, view.ball_y, view.left_y, view.right_y})
      packed = packed << 8 | field;
    if (dut_.view_o != (packed << 8 | view.left_score << 4 | view.right_score) ||
        dut_.hit_o != (2 * hit.left) + hit.right || dut_.miss_o != (2 * miss.left) + miss.right ||
        dut_.sound_o != static_cast<int>(step_.sound)) {
      run_.report_failure("a step differs");
    }
    if (render_court(view) != ram_) run_.report_failure("the video RAM differs");
  }

  void sample_coverage() {
    const auto get_direction_index = [](BallDirection c) {
      return (c.steep ? 4 : 0) + (c.dy > 0 ? 2 : 0) + (c.dx > 0 ? 1 : 0);
    };
    ++bins[(8 * std::min(step_.wait_ticks - 2, 3)) + get_direction_index(step_.after)];
    ++bins[32 + (8 * static_cast<int>(step_.sound)) + get_direction_index(step_.after)];
    ++bins[72 + std::min(step_.hits, 10)];
    ++bins[84 + step_.observation.view.left_score];
    ++bins[96 + step_.observation.view.right_score];
    if (step_.bounced) ++bins[108 + get_direction_index(step_.before)];
    if (step_.paddle_row) ++bins[118 + std::clamp(*step_.paddle_row, -2, 27)];
    if (step_.sound == SoundCode::paddle)
      ++bins[150 + (8 * get_direction_index(step_.before)) + get_direction_index(step_.after)];
  }

  harness::Run& run_;
  Vdut dut_{&run_.context};
  Court ram_ = Court(std::size_t{256} * 256);
  Game game_;
  StepResult step_;
  KnobFilter filter_;
  KnobController knob_controller_{KnobRange{}};
  bool written_ = false;
  bool unread_ = false;
};

}  // namespace

int main(int argc, char** argv) {
  harness::Run run{argc, argv};
  GameHarness game_harness{run};
  for (std::int64_t shot = 0; shot < run.size; ++shot)
    game_harness.play_shot({run.range(-1, 26), run.draw_chance(20)});
  return run.report_results(game_harness.bins);
}
