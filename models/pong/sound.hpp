// Reference model of the mailbox and the sound player, one frame of the left/right clock at a time.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace pong {

/// The unsigned 8-bit samples of codes 1 to 4.
using SoundSamples = std::array<std::vector<std::uint8_t>, 4>;
inline constexpr std::array sound_starts{0, 1610, 2510, 3382, 7770};

/// The state of the player and its mailbox.
enum class PlayerState : std::uint8_t { idle, playing, mailbox_full };

class SoundPlayer {
 public:
  explicit SoundPlayer(const SoundSamples& sounds) : sounds_{&sounds} {}

  [[nodiscard]] PlayerState get_state() const {
    if (mailbox_) return PlayerState::mailbox_full;
    return playing_ != nullptr ? PlayerState::playing : PlayerState::idle;
  }

  void post_code(int code) {
    if (!mailbox_) mailbox_ = code;
    start_pending_sound();
  }

  /// Returns the sample of the frame that starts now. A sound's first frame is silent, while the player
  /// searches for the data chunk.
  int step_frame() {
    if (playing_ == nullptr) return 0;
    const int sample =
        frame_index_ == 0 ? 0 : ((*playing_)[(frame_index_ - 1) / frames_per_sample] - 128) * 128;
    if (frame_index_++ == frames_per_sample * playing_->size()) playing_ = nullptr;
    start_pending_sound();
    return sample;
  }

  bool operator==(const SoundPlayer&) const = default;

 private:
  static constexpr std::size_t frames_per_sample = 16 * 44'100 / 176'400;

  void start_pending_sound() {
    if (playing_ != nullptr) return;
    if (mailbox_ >= 1 && mailbox_ <= 4) playing_ = &(*sounds_)[*mailbox_ - 1];
    mailbox_.reset();
    frame_index_ = 0;
  }

  const SoundSamples* sounds_;
  const std::vector<std::uint8_t>* playing_ = nullptr;
  std::size_t frame_index_ = 0;
  std::optional<int> mailbox_;
};

}  // namespace pong
