/// @file
/// PCM audio, WAV files, and a sample-accurate audio scoreboard.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "playtest/scoreboard.hpp"

namespace playtest {

/// One stereo sample. Values are signed and have `AudioFormat::bits` bits.
struct Stereo {
  /// The left channel's value.
  std::int32_t left = 0;
  /// The right channel's value.
  std::int32_t right = 0;
  /// Compares both channels.
  bool operator==(const Stereo&) const = default;
};

/// The sample rate and resolution of PCM audio.
struct AudioFormat {
  /// Samples per second.
  int rate = 44'100;
  /// Bits per channel value, from 1 to 32.
  int bits = 16;
};

/// A stereo PCM recording.
struct Audio {
  /// The rate and resolution of `samples`.
  AudioFormat format;
  /// The samples in playback order.
  std::vector<Stereo> samples;

  /// Reads a mono or stereo PCM WAV file of 8 to 32 bits; any other file is an `error`. Mono is copied to
  /// both channels, and 8-bit values are converted to signed.
  static Audio load(const std::string& path);
  /// Writes a stereo PCM WAV file to `path`. A write failure is an `error`.
  void save(const std::string& path) const;
};

/// Compares audio sample by sample; each match counts as one check. While no sample is expected, the output
/// must be zero. A mismatch saves `expected.wav` and `actual.wav` in a directory named after the component.
class AudioScoreboard : public ResettableScoreboard {
 public:
  /// Creates an unconnected scoreboard. Call `expect` and `observe` to supply samples.
  AudioScoreboard(Component& parent, std::string name, AudioFormat format,
                  SourceLocation location = SourceLocation::current())
      : ResettableScoreboard{parent, std::move(name), location}, observed_{format, {}} {}
  /// Observes the samples of `actual`. Call `expect` to supply the expected ones.
  AudioScoreboard(Component& parent, std::string name, AudioFormat format, AnalysisPort<Stereo>& actual,
                  SourceLocation location = SourceLocation::current());

  /// Appends `sample` to the expected queue.
  void expect(Stereo sample);
  /// Compares `actual` with the oldest expected sample, or with zero if the queue is empty.
  void observe(Stereo actual);
  /// Writes all observed samples to the output file `name`. `--set wav=true` saves `heard.wav` at the end.
  void save(std::string_view name) const { observed_.save(output_file(name)); }

  /// Returns the number of expected samples that have not been observed.
  [[nodiscard]] std::size_t outstanding() const override { return expected_.size(); }
  /// Discards the expected samples. Fails if the oldest is overdue.
  void reset_phase() override;
  /// Fails if an expected sample was not observed.
  void check_phase() override;

 private:
  [[noreturn]] void report_mismatch(Stereo actual);

  std::deque<Stereo> expected_;
  // When the oldest expected sample became the oldest.
  Time waiting_since_;
  Audio observed_;
  bool saves_at_end_ = setting("wav", false);
};

}  // namespace playtest
