// Stimulus for the game logic: debounced key presses.
#pragma once

#include <playtest/sequence.hpp>
#include "sequences/tetris/player_sequences.hpp"

namespace tetris {

using playtest::Random;
using playtest::Sequence;

struct KeyPress {
  KeyMask keys = 0;
  int pause = 0;        // Idle cycles before the press.
  bool frames = false;  // Holds frame_i high, which changes the next game's seed.
};

/// Generates the player's keys. Some are delayed, so that gravity acts, and some are replaced by a random key
/// mask.
inline Sequence<KeyPress> generate_player_presses(AutoPlayer& player, const GameModel& game, int presses) {
  Random random{"play"};
  while (presses-- > 0) {
    KeyPress press{.keys = player.get_next_key(game), .frames = random.chance(percent(50))};
    if (random.chance(percent(1))) press.pause = random.corner(1, 100);
    if (random.chance(percent(game.is_running() ? 2 : 25))) press.keys = random.bits(key_count);
    co_yield press;
  }
}

/// Generates `presses` random key masks with random delays.
inline Sequence<KeyPress> generate_random_presses(int presses) {
  Random random{"random_presses"};
  while (presses-- > 0) {
    co_yield KeyPress{static_cast<KeyMask>(random.bits(key_count)), random.corner(0, 60),
                      random.chance(percent(50))};
  }
}

}  // namespace tetris
