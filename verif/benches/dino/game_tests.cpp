#include "verif/benches/dino/game_bench.hpp"

using namespace dino;

PLAYTEST(GameBench, jumps_for_34_frames, .seeds = 1) {
  int airborne_frames = 0;
  int apex_y = dino_ground_y;
  player.seen.connect([&](const GameFrame& frame) {
    airborne_frames += int(frame.slots.dino.y < dino_ground_y);
    apex_y = std::min(apex_y, frame.slots.dino.y);
  });
  const std::vector<HeldControls> control_sequence{{{.jump = true}, 30}, {{}, 20}};
  co_await run_sequence(each_of(control_sequence));
  check_equal(34, airborne_frames + 1, "the frames of a held jump, its landing included");
  check(std::abs(apex_y - 8) <= 2, "the apex of a held jump is at y {}, expected 6 to 10", apex_y);
}

PLAYTEST(GameBench, hops_drops_and_ducks) {
  co_await run_sequence(generate_games({.idle_action_probability = percent(50)}, 2));
}
PLAYTEST(GameBench, crashes_and_restarts) {
  co_await run_sequence(generate_games({.error_probability = percent(80)}, setting("games", 8)));
}
PLAYTEST(GameBench, starts_from_a_zero_seed, .seeds = 2) {
  co_await run_sequence(generate_games({.seed = 0}, 1));
}
PLAYTEST(GameBench, loses_nine_lives) { co_await run_sequence(generate_games({.use_sensor = true}, 1)); }

PLAYTEST(GameBench, restarts_at_night) {
  co_await run_sequence(generate_games({.error_free_points = 720, .error_probability = percent(100)}, 1));
  check(has_crashed_at_night, "no game ended at night");
}

PLAYTEST(GameBench, reaches_top_speed) {
  co_await run_sequence(generate_games(
      {.use_sensor = true, .error_free_points = setting("points", 1900), .error_probability = percent(30)},
      1));
  check_equal(max_speed, top_speed, "the highest speed reached");
}

PLAYTEST(GameBench, shows_every_moon_phase, .suite = Suite::nightly, .seeds = 4) {
  co_await run_sequence(generate_games({.use_sensor = true, .error_free_points = 10'000}, 1));
  check(night_count > 7, "the longest game had {} nights, expected more than the 7 moon phases", night_count);
}

PLAYTEST(GameBench, collision_at_high_speed, .suite = Suite::nightly) {
  co_await run_sequence(
      generate_games({.use_sensor = true, .error_free_points = 500, .error_probability = percent(100)},
                     setting("games", 4)));
}

PLAYTEST(GameBench, plays_consecutive_games, .suite = Suite::nightly) {
  const AutoPlayer auto_player{{.use_sensor = true, .error_probability = percent(10)}, Random{"player"}};
  const auto is_done = [frames = setting("frames", 15'000)](const Game& played) {
    return played.get_frame_count() >= frames;
  };
  co_await run_sequence(generate_controls_until(GameParameters{}, auto_player, is_done));
}
