// Game stimulus: the shot that the player makes at each ball.
#pragma once

#include <playtest/sequence.hpp>

#include "models/pong/player.hpp"

namespace pong {

/// Yields shots at any row of the paddle, or one row beyond either end.
inline playtest::Sequence<Shot> generate_random_shots(int count, playtest::Probability miss_probability) {
  playtest::Random random{"random_shots"};
  while (count-- > 0) co_yield {random.range(-1, paddle_height), random.chance(miss_probability)};
}

/// Yields a shot at each zone boundary and at the rows beside the paddle. A wall may block the paddle, so a
/// shot is retried until `last_arrival_row` equals its row.
inline playtest::Sequence<Shot> generate_zone_boundary_shots(const int& last_arrival_row) {
  std::array rows{-1, 0, 5, 6, 12, 13, 19, 20, 25, 26};
  playtest::Random{"zone_edges"}.shuffle(rows);
  for (const int row : rows) {
    for (int attempt = 0; attempt < 20 && (attempt == 0 || last_arrival_row != row); ++attempt)
      co_yield {row};
    if (last_arrival_row != row) playtest::refuse("no ball arrived at row {} of the paddle", row);
  }
}

inline playtest::Sequence<Shot> generate_endless_returns() {
  playtest::Random random{"returns"};
  for (;;) co_yield {random.range(0, paddle_height - 1)};
}

inline playtest::Sequence<Shot> generate_misses(int count) {
  while (count-- > 0) co_yield {.misses = true};
}

/// The game's seed, and the shot to play at every ball.
struct GameSetup {
  std::uint32_t seed;
  Shot shot;
};

/// Searches the reference model for a setup in which one of the first `steps` steps satisfies `matches`.
template <std::predicate<StepResult> Predicate>
GameSetup find_game_setup(playtest::Random& random, int steps, Predicate matches) {
  for (int attempt = 0; attempt < 100'000; ++attempt) {
    const GameSetup setup{random.range(1U, 2047U), {random.range(0, paddle_height - 1)}};
    Game game{setup.seed};
    int paddle = top_row;
    for (int count = 0; count < steps; ++count) {
      const StepResult step = game.run_step(paddle);
      if (matches(step)) return setup;
      if (step.sound != SoundCode::none && game.predict_arrival_row())
        paddle = get_paddle_target(setup.shot, *game.predict_arrival_row());
    }
  }
  playtest::refuse("no seed and shot give a matching step within {} steps", steps);
}

}  // namespace pong
