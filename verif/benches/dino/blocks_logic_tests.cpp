// The blocks of the game logic: LFSR, modulo unit, collision and score.
#include "verif/benches/dino/blocks_bench.hpp"

using namespace dino;

namespace {

struct LfsrBench : BlockBench<LfsrCycle> {
  LfsrCoverage coverage{*this, driven};
  models::Lfsr model;
  models::Lfsr wide_model{16, 0xB400, 16};

  Task apply_item(const LfsrCycle& cycle) override {
    dut.lfsr_load_i = cycle.load;
    dut.lfsr_seed_i = cycle.seed;
    dut.lfsr_draw_i = cycle.draw;
    co_await clk.edge();
    co_await settled();
    for (models::Lfsr* lfsr : {&model, &wide_model}) {
      if (cycle.load) {
        lfsr->seed(cycle.seed);
      } else if (cycle.draw) {
        lfsr->draw();
      }
    }
    check(dut.lfsr_o != 0, "the LFSR is locked at zero after {}", cycle);
    check_equal(model.value(), dut.lfsr_o, "the LFSR");
    check_equal(wide_model.value(), dut.wide_lfsr_o, "the 16-bit LFSR");
  }
};

struct ModuloBench : BlockBench<Division> {
  AnalysisPort<int> seen{*this, "seen"};
  Scoreboard<int> scoreboard{*this, "remainders",
                             driven | [](const Division& d) { return d.dividend % d.divisor; }, seen};
  ModuloCoverage coverage{*this, driven};
  std::optional<int> last_remainder;

  ModuloBench() {
    clk.each_edge([this] {
      if (dut.modulo_valid_o) seen.write(*(last_remainder = dut.remainder_o));
      if (last_remainder) check_equal(*last_remainder, dut.remainder_o, "the held remainder");
    });
  }

  Task apply_item(const Division& division) override {
    dut.dividend_i = division.dividend;
    dut.divisor_i = division.divisor;
    co_await pulse_port(dut.modulo_valid_i);
    co_await clk.cycles(division.idle_cycles);
  }
};

struct CollisionBench : BlockBench<CollisionCase> {
  CollisionCoverage coverage{*this, driven};

  Task apply_item(const CollisionCase& item) override {
    dut.dino_y_i = item.dino_y;
    dut.ducking_i = item.ducking;
    dut.present_i = item.present;
    dut.kind_i = int(item.obstacle.kind);
    dut.x_i = item.obstacle.get_x();
    dut.y_i = item.obstacle.y;
    dut.width_i = item.obstacle.get_width();
    co_await pulse_port(dut.collide_i);
    co_await clk.cycles(31);
    check(dut.collision_done_o, "collision_done_o is low after 30 pairs of boxes");
    if (dut.hit_o && !item.present) fail("hit_o is high although present_i is low: {}", item);
    if (dut.hit_o && !item.is_hit())
      fail("hit_o is high although no boxes overlap with the obstacle at x {}: {}", item.obstacle.get_x(),
           item);
    check(dut.hit_o == item.is_hit(), "hit_o is low although boxes overlap with the obstacle at x {}: {}",
          item.obstacle.get_x(), item);
  }
};

struct ScoreBench : BlockBench<ScoreInterval> {
  struct ScoreOutput {
    std::array<int, 5> digits, high_digits;
    bool blinking;
  };

  ScoreCoverage coverage{*this};
  Score score;
  int high_score = 0;

  ScoreBench() { dut.score_clear_i = true; }

  static std::array<int, 5> split_digits(int n) {
    return {n % 10, n / 10 % 10, n / 100 % 10, n / 1000 % 10, n / 10'000};
  }

  Task check_next_cycle() {
    co_await clk.edge();
    check_equal(ScoreOutput{split_digits(score.get_points()), split_digits(high_score), score.is_blinking()},
                dut.score_o, "the score");
  }

  Task apply_item(const ScoreInterval& interval) override {
    dut.score_clear_i = false;
    dut.speed_i = interval.speed;
    dut.score_step_i = true;
    for (int frame = 0; frame < interval.frames; ++frame) {
      co_await check_next_cycle();
      check_equal(score.add_distance(interval.speed, GameParameters{}.night_points), dut.nightfall_o,
                  "nightfall");
      coverage.sample(score);
    }
    dut.score_step_i = false;
    dut.record_i = interval.record;
    co_await check_next_cycle();
    if (interval.record) high_score = std::max(high_score, score.get_points());
    dut.record_i = false;
    dut.score_clear_i = interval.clear;
    co_await check_next_cycle();
    if (interval.clear) score = {};
    co_await check_next_cycle();
  }
};

}  // namespace

PLAYTEST(LfsrBench, lfsr_draws_the_published_values, .seeds = 1) {
  co_await rst.pulse();
  std::vector<int> draws;
  while (draws.size() < 3000 && (draws.empty() || draws.back() != 1)) {
    co_await items.send({.draw = true});
    draws.push_back(dut.lfsr_o);
  }
  check_equal(2047, draws.size(), "the period");
  draws.resize(5);
  check_equal(std::vector{5, 17, 85, 257, 1287}, draws, "the first draws");
}

PLAYTEST(LfsrBench, lfsr_takes_any_seed) {
  co_await run_sequence(generate_items(setting("items", 5000), make_random_lfsr_cycle));
}

PLAYTEST(ModuloBench, modulo_gives_remainders) {
  co_await run_sequence(generate_items(setting("items", 10'000), make_random_division));
}

PLAYTEST(CollisionBench, collision_at_random_positions) {
  co_await run_sequence(generate_items(setting("items", 3000), make_random_collision_case));
}
PLAYTEST(CollisionBench, collision_is_exact_to_the_pixel) {
  co_await run_sequence(generate_near_misses(setting("items", 4000)));
}

PLAYTEST(ScoreBench, score_records_high_score) {
  co_await run_sequence(generate_items(setting("items", 100), make_random_score_interval));
}

PLAYTEST(ScoreBench, score_stops_at_99999, .seeds = 1) {
  // The high score is compared with scores on either side of each upper bit.
  const auto make_interval_to = [](int points) {
    return ScoreInterval{16'000, points * 256 / 100 + 1, true, true};
  };
  const std::vector intervals{make_interval_to(16'000), make_interval_to(33'000), make_interval_to(17'000),
                              make_interval_to(100'100), make_interval_to(35'000)};
  co_await run_sequence(each_of(intervals));
  check_equal(max_points, high_score, "the high score");
}
