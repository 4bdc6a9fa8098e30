// Stimulus for the key contacts, before debouncing.
#pragma once

#include "agents/buttons.hpp"
#include "sequences/tetris/player_sequences.hpp"

namespace tetris {

using playtest::ButtonState;
using playtest::Time;

/// Generates `changes` random key states, each held for just over `debounce` or much longer. `margin` is a
/// few cycles, because the synchronizer makes hold times closer to `debounce` nondeterministic.
inline playtest::Sequence<ButtonState> generate_random_contacts(int changes, Time debounce, Time margin) {
  playtest::Random random{"random_contacts"};
  while (changes-- > 0) {
    const Time extra = random.chance(percent(10)) ? 8 * debounce : 2 * margin;
    co_yield ButtonState{random.bits(key_count), debounce + margin + Time{random.below(extra.ps)}};
  }
}

/// Toggles each key for `debounce - margin`, from the released and from the pressed state.
inline playtest::Sequence<ButtonState> generate_glitches(Time debounce, Time margin) {
  for (const std::uint64_t baseline : {0, (1 << key_count) - 1, 0}) {
    co_yield ButtonState{baseline, 2 * debounce};
    for (int key = 0; key < 2 * key_count; ++key) {
      co_yield ButtonState{baseline ^ 1 << key / 2, debounce - margin};
      co_yield ButtonState{baseline, margin};
    }
  }
}

/// Generates at least `presses` of the player's keys, one at a time. It ends on a down or start key, which
/// restarts the gravity timer.
inline playtest::Sequence<ButtonState> generate_player_contacts(AutoPlayer& player, const GameModel& game,
                                                                int presses, Time duration) {
  for (KeyMask key = 0; presses > 0 || (key != get_key_mask(Move::down) && key != start_key); --presses) {
    key = player.get_next_key(game);
    co_yield ButtonState{key, duration};
    co_yield ButtonState{0, duration};
  }
}

/// Generates `presses` random keys, one at a time. The last is the down key.
inline playtest::Sequence<ButtonState> generate_random_single_keys(int presses, Time duration) {
  playtest::Random random{"any_keys"};
  while (presses-- > 0) {
    co_yield ButtonState{presses == 0 ? get_key_mask(Move::down) : 1U << random.below(key_count), duration};
    co_yield ButtonState{0, duration};
  }
}

}  // namespace tetris
