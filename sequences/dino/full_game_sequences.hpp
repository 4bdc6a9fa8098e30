// Stimulus for the top level, where frames are slow to simulate: one short game that shows every visual
// feature.
#pragma once

#include <bitset>

#include "models/dino/renderer.hpp"
#include "sequences/dino/player_sequences.hpp"

namespace dino {

enum class VisualFeature : std::uint8_t {
  small_cactus,
  large_cactus,
  bird,
  jump_by_button,
  jump_by_sensor,
  duck_by_button,
  duck_by_sensor,
  fade,
  moon,
  game_over,
  high_score,
};
inline constexpr size_t visual_feature_count = size_t(VisualFeature::high_score) + 1;

/// Returns the features visible in the frame after a step with `controls`.
inline std::vector<VisualFeature> list_visual_features(const Game& game, const Controls& controls) {
  const World& world = game.get_world();
  std::vector<VisualFeature> features;
  const auto add_if = [&](bool shown, VisualFeature feature) {
    if (shown) features.push_back(feature);
  };
  for (const ScrollingObject& obstacle : world.obstacles.visible) {
    add_if(obstacle.get_x() + obstacle.get_width() <= field_width, VisualFeature(obstacle.kind));
  }
  const bool running = game.get_state() == GameState::running;
  add_if(running && controls.jump && world.dino.get_y() > 80 && world.dino.get_pose() == DinoPose::jumping,
         controls.use_sensor ? VisualFeature::jump_by_sensor : VisualFeature::jump_by_button);
  add_if(running && world.dino.get_pose() == DinoPose::ducking,
         controls.use_sensor ? VisualFeature::duck_by_sensor : VisualFeature::duck_by_button);
  add_if(world.night.rate > 0 && world.night.rate < max_night_rate, VisualFeature::fade);
  add_if(world.night.rate > 32, VisualFeature::moon);
  add_if(game.get_state() == GameState::crashed, VisualFeature::game_over);
  add_if(game.get_state() == GameState::waiting && game.get_high_score() > 0, VisualFeature::high_score);
  return features;
}

/// Runs random players on the reference model, and returns the controls of the first whose game shows every
/// visual feature within `frames`.
inline std::vector<HeldControls> find_full_game_controls(const GameParameters& parameters, int frames) {
  const Random stream{"tour"};
  const PlayerConfig config{.error_free_points = 10,
                            .error_probability = percent(100),
                            .idle_action_probability = percent(50),
                            .switch_probability = percent(10)};
  const auto is_done = [&](const Game& game) {
    return game.get_frame_count() >= frames ||
           (game.get_state() == GameState::waiting && game.get_high_score() > 0);
  };
  for (int attempt = 0; attempt < 100'000; ++attempt) {
    std::vector<HeldControls> control_sequence;
    std::bitset<visual_feature_count> covered;
    Game game{parameters};
    for (HeldControls held :
         generate_controls_until(parameters, {config, stream.derive_stream(attempt)}, is_done)) {
      // The sensor cannot report a jump and a duck together.
      held.controls.jump &= !(held.controls.use_sensor && held.controls.duck);
      control_sequence.push_back(held);
      while (held.frames-- > 0) {
        game.step_frame(held.controls);
        for (const VisualFeature feature : list_visual_features(game, held.controls))
          covered.set(size_t(feature));
      }
    }
    if (covered.all()) return control_sequence;
  }
  refuse("no random game shows every visual feature within {} frames", frames);
}

}  // namespace dino
