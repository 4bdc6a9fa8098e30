// Stimulus for the demonstration game.
#pragma once

#include <playtest/sequence.hpp>

#include "models/sprites/wizard.hpp"

namespace sprites {

/// The input distribution for `steps` game steps. Each other field is the percentage of steps in which that
/// input is set.
struct InputProfile {
  int steps = 0;
  int left = 0;
  int right = 0;
  int fire = 0;
  int hit = 0;   // For each bat and bolt.
  int bite = 0;  // For each bat.
};

/// Generates inputs with synthetic collisions. The mask bits that the game must ignore are random.
inline playtest::Sequence<GameInput> generate_game_inputs(InputProfile profile) {
  playtest::Random random{"play"};
  const auto draw_chance = [&](int percentage) { return random.chance(playtest::percent(percentage)); };
  while (profile.steps-- > 0) {
    GameInput input{{draw_chance(profile.left), draw_chance(profile.right), draw_chance(profile.fire)}};
    for (std::uint32_t& collision_mask : input.bat_collisions) {
      collision_mask = random.any<std::uint32_t>() & ~(0xfU << WizardModel::player_object);
      collision_mask |= std::uint32_t{draw_chance(profile.bite)} << WizardModel::player_object;
      for (int bolt = 0; bolt < 3; ++bolt) {
        collision_mask |= std::uint32_t{draw_chance(profile.hit)} << (WizardModel::first_bolt_object + bolt);
      }
    }
    co_yield input;
  }
}

/// Reaches both ends of the world without collisions, then a score above 99, and then frequent collisions.
inline constexpr auto directed_profiles = std::to_array<InputProfile>({{280, 0, 100, 20},
                                                                       {20, 50, 100},
                                                                       {2},
                                                                       {400, 100, 0, 20},
                                                                       {20, 100, 50},
                                                                       {2},
                                                                       {300, 10, 80, 50, 15},
                                                                       {300, 50, 50, 50, 5, 3},
                                                                       {500, 50, 50, 50, 20, 40}});

inline InputProfile make_random_profile(playtest::Random& random) {
  const auto draw_percentage = [&] { return random.pick({0, 0, 2, 20, 50, 100}); };
  return {random.range(1, 200), draw_percentage(),     draw_percentage(),
          draw_percentage(),    draw_percentage() / 4, draw_percentage() / 8};
}

}  // namespace sprites
