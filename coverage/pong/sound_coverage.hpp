// Covergroups for the sound player.
#pragma once

#include <playtest/audio.hpp>
#include <playtest/coverage.hpp>

#include "models/pong/sound.hpp"

namespace pong {

struct PostSample {
  int code;
  PlayerState player_state;
  bool at_frame_edge;
};

class PostCoverage : public playtest::Covergroup<PostSample> {
 public:
  explicit PostCoverage(Component& parent) : Covergroup{parent, "posts"} {
    auto& code =
        point("code", &PostSample::code,
              {{"serve", 1}, {"paddle", 2}, {"wall", 3}, {"out", 4}, {"0", 0}, {"5", 5}, {"6", 6}, {"7", 7}});
    auto& player_state = point("player_state", &PostSample::player_state);
    cross("code_and_state", {code, player_state});
    auto& edge = point("at_frame_edge", &PostSample::at_frame_edge);
    cross("edge_and_state", {edge, player_state});
  }
};

class SampleCoverage : public playtest::Covergroup<playtest::Stereo> {
 public:
  SampleCoverage(Component& parent, playtest::AnalysisPort<playtest::Stereo>& samples)
      : Covergroup{parent, "samples", samples} {
    point("level", &playtest::Stereo::left, {{"0xC000", -0x4000}, {"zero", 0}, {"0x3F80", 0x3f80}});
  }
};

}  // namespace pong
