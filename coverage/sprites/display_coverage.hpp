// Functional coverage of the phase between game frames and video frames.
#pragma once

#include <playtest/coverage.hpp>

namespace sprites {

/// One frame of video.
struct DisplayedFrame {
  int new_canvases;
  /// `lead` counts cycles from the end of the displayed canvas to the start of blanking, and `lag` from there
  /// to the end of the next canvas.
  std::optional<std::int64_t> lead;
  std::optional<std::int64_t> lag;
};

class DisplayCoverage : public playtest::Covergroup<DisplayedFrame> {
 public:
  explicit DisplayCoverage(Component& parent) : Covergroup{parent, "display"} {
    point("canvas", &DisplayedFrame::new_canvases, {{"repeated", 0}, {"next", 1}, {"skipped", 2}});
    point("lead", &DisplayedFrame::lead, {{"just_in_time", 1}});
    point("lag", &DisplayedFrame::lag, {{"just_too_late", 0}});
  }
};

}  // namespace sprites
