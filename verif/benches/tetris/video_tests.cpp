// Drives random fields into the video block, and checks every frame.
#include <TetrisVideo.hpp>
#include <playtest/playtest.hpp>
#include "agents/video.hpp"
#include "models/tetris/screen.hpp"

namespace tetris {

using namespace playtest;

namespace {

struct FrameInput {
  Playfield field;
  bool clearing = false;
};

// Drives each field on picture_i only in the cycle in which the DUT must latch it, and its inverse in all
// other cycles.
class PictureDriver : public Driver<FrameInput> {
 public:
  PictureDriver(Component& parent, Clock& clock, TetrisVideo& dut)
      : Driver{parent, "pictures"}, clock_{clock}, dut_{dut} {}
  AnalysisPort<FrameInput> driven{*this, "shown"};

 private:
  Task drive(const FrameInput& input) override {
    dut_.picture_i = input.field.get_visible_rows();
    dut_.clearing_i = input.clearing;
    co_await clock_.edge();
    check(dut_.frame_o, "frame_o is low as vertical blanking starts");
    driven.write(input);
    auto inverted = input.field.get_visible_rows();
    for (uint16_t& row : inverted) row ^= Playfield::full_row_mask;
    dut_.picture_i = inverted;
    dut_.clearing_i = false;
    co_await clock_.cycles(mode_640x480.get_cycles_per_frame() - 1);
  }

  Clock& clock_;
  TetrisVideo& dut_;
};

// Each random field is followed by its inverse, so that every cell takes both values.
Sequence<FrameInput> generate_random_fields(int count) {
  Random random{"fields"};
  Playfield field;
  for (int index = 0; index < count; ++index) {
    for (uint16_t& row : field.rows)
      row = index % 2 == 0 ? random.bits(column_count) : row ^ Playfield::full_row_mask;
    co_yield FrameInput{field};
  }
}

struct VideoBench : Bench<TetrisVideo> {
  Clock clk{*this, dut.clk_i, 25_MHz};
  Reset rst{*this, clk, dut.rst_ni, Active::low};
  PictureDriver pictures{*this, clk, dut};
  VideoMonitor video{*this,
                     "video",
                     clk,
                     mode_640x480,
                     {dut.hsync_no, dut.vsync_no, dut.red_o, dut.green_o, dut.blue_o, dut.blank_no}};
  ImageScoreboard screen{*this, "screen", video.seen};
  Playfield latched;
  std::uint64_t pulse_count = 0;

  VideoBench() {
    pictures.driven.connect([this](const FrameInput& input) {
      if (!input.clearing) latched = input.field;
      screen.expect(draw_screen(latched));
    });
    clk.each_edge(dut.frame_o, [this] {
      check_equal(screen.get_match_count(), pulse_count++, "the count of frame_o pulses");
    });
  }

  // Checks the reset values and releases the reset. The DUT latches the first field at the next edge.
  Task release_reset() {
    co_await clk.cycles(2);
    check(dut.hsync_no && dut.vsync_no && !dut.blank_no,
          "hsync_no, vsync_no or blank_no is not at its reset value");
    check_equal(0, dut.red_o.bits() | dut.green_o.bits() | dut.blue_o.bits(), "the colour in reset");
    rst.release();
  }
};

}  // namespace

PLAYTEST(VideoBench, draws_every_cell) {
  co_await release_reset();
  co_await pictures.run(generate_random_fields(setting("frames", 2)));
}

PLAYTEST(VideoBench, holds_frame_during_row_clear, .suite = Suite::nightly, .seeds = 2) {
  co_await release_reset();
  co_await pictures.run(generate_random_fields(1));
  co_await pictures.send({.field = {}, .clearing = true});
}

}  // namespace tetris
