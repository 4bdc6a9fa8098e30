// Checks that each frame of video is the last canvas that was finished before its blanking began, or else
// black.
#pragma once

#include "agents/video.hpp"
#include "coverage/sprites/display_coverage.hpp"
#include "models/sprites/compositor.hpp"

namespace sprites {

class VideoChecker : public playtest::Component {
 public:
  template <class Ports>
  VideoChecker(Component& parent, const EngineConfig& config, playtest::Clock& clock,
               const playtest::VideoMode& mode, const Ports& dut, playtest::AnalysisPort<Canvas>& canvases)
      : Component{parent, "screen"},
        video{*this,
              "video",
              clock,
              mode,
              {dut.hsync_o, dut.vsync_o, dut.red_o, dut.green_o, dut.blue_o, dut.active_o}},
        config_{config},
        mode_{mode},
        clock_{clock} {
    VideoChecker::reset_phase();
    canvases.connect([this](const Canvas& canvas) { finished_.push_back({get_cycle(), canvas.colours}); });
  }

  void reset_phase() override {
    displayed_.assign(std::size_t{1} * config_.width * config_.height, 0);
    finished_.clear();
  }

  playtest::VideoMonitor video;

 private:
  struct FinishedCanvas {
    std::int64_t cycle;
    std::vector<std::uint32_t> colours;
  };

  [[nodiscard]] std::int64_t get_cycle() const { return static_cast<std::int64_t>(clock_.cycle()); }

  // Called at the frame's last pixel. The pins lag the scan by three cycles.
  playtest::Pixels predict_frame() {
    const std::int64_t next_blanking = get_cycle() - 3 + 1 + (mode_.h.get_total_length() - mode_.h.active);
    const std::int64_t blanking = next_blanking - static_cast<std::int64_t>(mode_.get_cycles_per_frame());
    DisplayedFrame frame{};
    for (; !finished_.empty() && finished_.front().cycle < blanking; finished_.pop_front()) {
      displayed_ = std::move(finished_.front().colours);
      frame = {frame.new_canvases + 1, blanking - finished_.front().cycle};
    }
    if (!finished_.empty()) frame.lag = finished_.front().cycle - blanking;
    coverage_.sample(frame);
    return render_frame(config_, displayed_, mode_.h.active / config_.width);
  }

  EngineConfig config_;
  playtest::VideoMode mode_;
  const playtest::Clock& clock_;
  std::vector<std::uint32_t> displayed_;
  std::deque<FinishedCanvas> finished_;
  DisplayCoverage coverage_{*this};
  playtest::ImageScoreboard board_{*this, "board", [this] { return predict_frame(); }, video.seen};
};

}  // namespace sprites
