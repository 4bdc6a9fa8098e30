#include "verif/benches/tetris/game_bench.hpp"

namespace tetris {

using namespace playtest;

PLAYTEST(GameBench, plays_random_games) {
  AutoPlayer player;
  co_await rst.pulse();
  co_await keys.run(generate_player_presses(player, game, setting("presses", 20'000)));
}

PLAYTEST(GameBench, closes_coverage) {
  AutoPlayer player{setting("aim", true) ? std::optional{make_coverage_goals()} : std::nullopt};
  time_limit(clk.period() * 2'000'000'000);
  co_await rst.pulse();
  for (int remaining = setting("presses", 1'000'000); remaining > 0 && coverage.count_holes() > 0;
       remaining -= 500) {
    co_await keys.run(generate_player_presses(player, game, 500));
  }
  metric("holes", static_cast<double>(coverage.count_holes()));
  if (setting("require_closure", true)) check_equal(0, coverage.count_holes(), "the count of uncovered bins");
}

PLAYTEST(GameBench, clears_rows_at_the_top) {
  AutoPlayer player;
  player.builds_tall_stacks = true;
  co_await rst.pulse();
  co_await keys.run(generate_player_presses(player, game, setting("presses", 100'000)));
  for (int batch = 0; batch < 1'000 && !checker.has_cleared_top_row; ++batch)
    co_await keys.run(generate_player_presses(player, game, 1'000));
  check(checker.has_cleared_top_row, "no piece completed the top visible row");
}

PLAYTEST(GameBench, applies_key_priority) {
  co_await rst.pulse();
  co_await keys.run(generate_random_presses(setting("presses", 2'000)));
}

PLAYTEST(GameBench, falls_by_gravity_alone) {
  co_await rst.pulse();
  co_await keys.send({start_key});
  co_await wait_for_state(ControlState::stop);
  co_await clk.cycles(3 * short_gravity_cycles);
}

PLAYTEST(GameBench, reset_restarts_game) {
  co_await rst.pulse();
  for (const ControlState state : {ControlState::remove_2, ControlState::hold, ControlState::shift,
                                   ControlState::remove_1, ControlState::stop}) {
    co_await keys.run(generate_random_presses(30));
    co_await wait_for_state(ControlState::idle);
    co_await keys.send({start_key});
    co_await wait_for_state(state);
    co_await rst.pulse();
  }
  co_await keys.run(generate_random_presses(30));
}

}  // namespace tetris
