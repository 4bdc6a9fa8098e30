// Compares the samples on the I2S pins with the reference model's.
#pragma once

#include <algorithm>

#include "agents/i2s.hpp"
#include "coverage/pong/sound_coverage.hpp"

namespace pong {

/// Loads the samples from the WAV files from which the ROM is generated.
inline SoundSamples load_recorded_sounds() {
  SoundSamples sounds;
  for (auto* sound = sounds.begin(); const char* name : {"serve", "paddle", "wall", "out"}) {
    const auto audio = playtest::Audio::load(playtest::design_file(fmt::format("sounds/{}.wav", name)));
    for (const auto sample : audio.samples) sound->push_back(sample.left + 128);
    ++sound;
  }
  return sounds;
}

/// A code posted within a microsecond of a frame's start may cross the clock domains before or after it. The
/// scoreboard keeps a candidate model for each case until a sample rules one out.
class SoundScoreboard : public playtest::Component {
 public:
  SoundScoreboard(Component& parent, playtest::Clock& clock, const playtest::I2sPins& pins)
      : Component{parent, "sound_scoreboard"}, i2s{*this, "i2s", clock, {}, 16, pins} {
    i2s.seen.connect([this](playtest::Stereo actual) { check_frame(actual); });
  }

  void expect_code(int code) { posts_.push_back({playtest::now(), code}); }

  /// Waits until every posted code has been played and four silent frames have followed.
  playtest::Task wait_for_silence() {
    for (silent_frames_ = 0; silent_frames_ < 4;) co_await frame_checked_.wait();
  }

  void reset_phase() override {
    posts_.clear();
    models_ = {SoundPlayer{sounds}};
  }

  SoundSamples sounds = load_recorded_sounds();
  playtest::I2sMonitor i2s;
  playtest::AudioScoreboard audio{*this, "audio", {}};

 private:
  static constexpr playtest::Time crossing_uncertainty{1'000'000};

  struct Candidate {
    SoundPlayer model;
    int sample;
  };

  int pop_code(bool at_frame_edge) {
    const int code = posts_.front().second;
    posts_.pop_front();
    post_coverage_.sample({code, models_.front().get_state(), at_frame_edge});
    return code;
  }

  void check_frame(playtest::Stereo actual) {
    const playtest::Time start = i2s.frame_start();
    while (!posts_.empty() && posts_.front().first + crossing_uncertainty < start) {
      for (const int code = pop_code(false); SoundPlayer& model : models_) model.post_code(code);
    }
    const bool ambiguous = !posts_.empty() && posts_.front().first < start + crossing_uncertainty;
    const int code = ambiguous ? pop_code(true) : 0;

    candidates_.clear();
    for (SoundPlayer late : models_) {
      if (ambiguous) {
        SoundPlayer early = late;
        early.post_code(code);
        const int sample = early.step_frame();
        candidates_.push_back({early, sample});
      }
      const int sample = late.step_frame();
      if (ambiguous) late.post_code(code);
      candidates_.push_back({late, sample});
    }

    models_.clear();
    for (const auto& [model, sample] : candidates_) {
      if (sample == actual.left && std::ranges::count(models_, model) == 0) models_.push_back(model);
    }
    const int expected = models_.empty() ? candidates_.front().sample : actual.left;
    audio.expect({expected, expected});
    audio.observe(actual);

    const auto is_idle = [](const SoundPlayer& model) { return model.get_state() == PlayerState::idle; };
    silent_frames_ = posts_.empty() && std::ranges::all_of(models_, is_idle) ? silent_frames_ + 1 : 0;
    frame_checked_.notify();
  }

  std::deque<std::pair<playtest::Time, int>> posts_;
  std::vector<SoundPlayer> models_{SoundPlayer{sounds}};
  std::vector<Candidate> candidates_;
  int silent_frames_ = 0;
  playtest::Event frame_checked_{"a frame of sound"};
  PostCoverage post_coverage_{*this};
  SampleCoverage sample_coverage_{*this, i2s.seen};
};

}  // namespace pong
