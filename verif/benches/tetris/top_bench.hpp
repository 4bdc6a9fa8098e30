// The top-level testbench: drives bouncing keys and checks the video pins.
#pragma once

#include <playtest/playtest.hpp>
#include "agents/video.hpp"
#include "models/tetris/screen.hpp"
#include "models/tetris/top_level.hpp"
#include "sequences/tetris/contact_sequences.hpp"

namespace tetris {

using namespace playtest;

inline constexpr Time clock_period = 40_ns;
inline constexpr Time line_period = clock_period * mode_640x480.h.get_total_length();
inline constexpr Time frame_period = clock_period * mode_640x480.get_cycles_per_frame();

/// The model samples the key pins, and knows the DUT's timing only within bounds. Tests therefore press one
/// key at a time, away from gravity steps.
template <class Ports, TimingParameters Timing>
struct TopBench : Bench<Ports> {
  using Bench<Ports>::dut;
  static constexpr Time debounce_time = clock_period * Timing.debounce_cycles;

  Clock clk{*this, dut.clk_i};
  Reset rst{*this, clk, dut.rst_ni, Active::low};
  Buttons buttons{*this,
                  "buttons",
                  {&dut.rotate_i, &dut.left_i, &dut.right_i, &dut.down_i, &dut.start_i},
                  Bounce{3, std::max(debounce_time / 16, 4 * clock_period), 2 * clock_period}};
  VideoMonitor video{*this,
                     "video",
                     clk,
                     mode_640x480,
                     {dut.hsync_no, dut.vsync_no, dut.red_o, dut.green_o, dut.blue_o, dut.dac_blank_no}};
  ImageScoreboard screen{*this, "screen", [this] { return predict_frame(); }, video.seen};
  TopLevelModel model{Timing};
  const GameModel& game = model.get_game();
  Playfield displayed_field;     // Of the last complete frame.
  int repeated_frame_count = 0;  // Frames that were repeated because a piece was settling.

  TopBench() {
    clk.each_edge([this] { predict_cycle(); });
  }
  void reset_phase() override {
    model = TopLevelModel{Timing};
    cycles_to_vblank_ = reset_cycles;
  }

  /// Waits until `cycles` before the start of the next vertical blanking.
  Task wait_until_before_vblank(std::uint64_t cycles) { co_await clk.cycles(cycles_to_vblank_ - cycles); }

 private:
  static constexpr std::uint64_t reset_cycles = 2;

  void predict_cycle() {
    model.run_cycle(dut.rotate_i | dut.left_i << 1 | dut.right_i << 2 | dut.down_i << 3 | dut.start_i << 4);
    if (cycles_to_vblank_-- == 0) [[unlikely]] {
      cycles_to_vblank_ = mode_640x480.get_cycles_per_frame() - 1;
      step_at_vblank_ = model.start_frame();
    }
  }

  // If a step was in progress at vertical blanking, the frame may display the field from before it. While a
  // piece settles, it may also display the cleared field, or repeat the previous frame.
  Pixels predict_frame() {
    const GameStep& step = step_at_vblank_;
    const auto is_displayed = [this](const Playfield& field) {
      return draw_screen(field) == video.latest().pixels;
    };
    if (step.before != step.after && is_displayed(step.before)) {
      displayed_field = step.before;
    } else if (step.cleared && is_displayed(*step.cleared)) {
      displayed_field = *step.cleared;
    } else if (step.cleared && !is_displayed(step.after) && is_displayed(displayed_field)) {
      ++repeated_frame_count;
    } else {
      displayed_field = step.after;
    }
    return draw_screen(displayed_field);
  }

  std::uint64_t cycles_to_vblank_ = reset_cycles;
  GameStep step_at_vblank_;
};

}  // namespace tetris
