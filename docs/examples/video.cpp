#include "agents/video.hpp"

struct VideoBench : DemoBench {
  VideoMonitor video{*this, "video", clk, mode_640x480, {dut.hsync, dut.vsync, dut.red, dut.green, dut.blue}};
};

PLAYTEST(VideoBench, draws_white_corner) {
  co_await rst.pulse();
  co_await video.frames(1);
  check_equal(0xffffff, video.latest().at(0, 0), "the top left pixel");
  video.save("frame.png");
}
