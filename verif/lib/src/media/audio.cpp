#include "playtest/audio.hpp"

#include <sndfile.hh>

#include <algorithm>
#include <array>
#include <cstdio>
#include <memory>
#include <utility>

namespace playtest {

namespace {

// By the bytes in a sample, from one.
constexpr std::array encodings{SF_FORMAT_PCM_U8, SF_FORMAT_PCM_16, SF_FORMAT_PCM_24, SF_FORMAT_PCM_32};

}  // namespace

Audio Audio::load(const std::string& path) {
  // Unlike libsndfile's own open, fopen resolves a relative path against the input directories of the run.
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream{std::fopen(path.c_str(), "rb"), std::fclose};
  SndfileHandle file = stream ? SndfileHandle{fileno(stream.get()), false} : SndfileHandle{path};
  if (file.error() != 0) refuse("{} cannot be read as audio: {}", path, file.strError());
  const auto* encoding = std::find(encodings.begin(), encodings.end(), file.format() & SF_FORMAT_SUBMASK);
  if (encoding == encodings.end())
    refuse("{}: unsupported encoding, expected PCM samples of 8 to 32 bits", path);
  if (file.channels() > 2) refuse("{} has {} channels, expected 1 or 2", path, file.channels());

  Audio audio{{file.samplerate(), 8 * static_cast<int>(1 + (encoding - encodings.begin()))}, {}};
  std::vector<int> words(file.frames() * file.channels());
  words.resize(file.read(words.data(), std::ssize(words)));
  const int shift = 32 - audio.format.bits;
  for (auto word = words.begin(); word != words.end(); word += file.channels()) {
    audio.samples.push_back({word[0] >> shift, word[file.channels() - 1] >> shift});
  }
  return audio;
}

void Audio::save(const std::string& path) const {
  if (format.bits < 1 || format.bits > 32)
    refuse("{}: format.bits must be from 1 to 32, got {}", path, format.bits);
  std::vector<int> words;
  const int shift = 32 - format.bits;
  for (const auto [left, right] : samples) words.insert(words.end(), {left << shift, right << shift});
  SndfileHandle file{path, SFM_WRITE, SF_FORMAT_WAV | encodings[(format.bits - 1) / 8], 2, format.rate};
  if (file.error() != 0 || file.write(words.data(), std::ssize(words)) != std::ssize(words)) {
    refuse("{} cannot be written: {}", path, file.strError());
  }
}

AudioScoreboard::AudioScoreboard(Component& parent, std::string name, AudioFormat format,
                                 AnalysisPort<Stereo>& actual, SourceLocation location)
    : AudioScoreboard{parent, std::move(name), format, location} {
  actual.connect([this](Stereo sample) { observe(sample); });
}

void AudioScoreboard::expect(Stereo sample) {
  record_callback_clock();
  if (expected_.empty()) waiting_since_ = now();
  expected_.push_back(sample);
}

void AudioScoreboard::reset_phase() {
  if (!expected_.empty()) check_not_overdue(waiting_since_, to_fields(expected_.front()));
  expected_.clear();
}

void AudioScoreboard::observe(Stereo actual) {
  record_observed_clock();
  waiting_since_ = now();
  if (actual != (expected_.empty() ? Stereo{} : expected_.front())) report_mismatch(actual);
  observed_.samples.push_back(actual);
  if (expected_.empty()) return;
  expected_.pop_front();
  ++detail::scheduler_state.check_count;
}

void AudioScoreboard::check_phase() {
  if (saves_at_end_) save(path() + "/heard.wav");
  if (!expected_.empty())
    fail({"{} samples were expected, but never came", get_location()}, expected_.size());
}

void AudioScoreboard::report_mismatch(Stereo actual) {
  if (expected_.empty()) expected_.emplace_back();
  Audio expected = observed_;
  expected.samples.insert(expected.samples.end(), expected_.begin(), expected_.end());
  expected.save(output_file(path() + "/expected.wav"));
  observed_.samples.push_back(actual);
  save(path() + "/actual.wav");
  fail({"sample {} differs\n  expected {}\n  got      {}\n  hear     {}/expected.wav and actual.wav",
        get_location()},
       observed_.samples.size() - 1, expected_.front(), actual, path());
}

}  // namespace playtest
