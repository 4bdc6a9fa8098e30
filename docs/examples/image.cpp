#include <playtest/image.hpp>

struct TitleBench : DemoBench {
  AnalysisPort<Image> frames{*this, "frames"};  // Usually VideoMonitor::seen.
  ImageScoreboard screen{*this, "screen", frames};
};

PLAYTEST(TitleBench, shows_title) {
  screen.expect(Image::load(design_file("title.png")).pixels);
  co_await rst.pulse();
  while (screen.outstanding() > 0) co_await clk.cycles(1000);
}
