#include <playtest/audio.hpp>

struct ToneBench : DemoBench {
  AnalysisPort<Stereo> samples{*this, "samples"};  // Usually I2sMonitor::seen.
  AudioScoreboard board{*this, "board", AudioFormat{.rate = 48'000, .bits = 16}, samples};
};

PLAYTEST(ToneBench, plays_tone) {
  const Audio tone = Audio::load(design_file("tone.wav"));
  for (const Stereo sample : tone.samples) board.expect(sample);
  co_await rst.pulse();
}
