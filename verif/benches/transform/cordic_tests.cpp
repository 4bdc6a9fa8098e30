// Compares the pipelined CORDIC block with its bit-exact reference model.
#include <Cordic.hpp>
#include <playtest/playtest.hpp>

#include "agents/stream.hpp"
#include "coverage/transform/cordic_coverage.hpp"
#include "sequences/transform/angle_sequences.hpp"

namespace transform {

using namespace playtest;

constexpr int pipeline_depth = default_iterations + 2;

struct CordicBench : Bench<Cordic> {
  Clock clk{*this, dut.clk_i};
  Reset rst{*this, clk, dut.rst_ni, Active::low};
  StreamSource<Angle> angles{*this, "angles", clk, dut.in_valid_i, dut.in_ready_o, dut.angle_i};
  StreamSink<SinCos> results{*this, "results", clk, dut.out_valid_o, dut.out_ready_i, dut.result_o};
  Scoreboard<SinCos> board{*this, "board", angles.seen | CordicModel{}, results.seen};
  AngleCoverage coverage{*this, clk, angles.seen};
};

PLAYTEST(CordicBench, keeps_order_under_back_pressure) {
  angles.idle(percent(setting("idle", 20)));
  results.stall(percent(setting("stall", 40)));
  co_await rst.pulse();
  co_await angles.run(random_angles(setting("items", 10'000)));
}

PLAYTEST(CordicBench, folds_at_the_quadrant_edges) {
  co_await rst.pulse();
  const std::vector range_limits{max_angle, -max_angle};
  co_await angles.run(each_of(range_limits));
  for (const int idle : {0, 0, 90, 90, 90}) {
    angles.idle(percent(idle));
    co_await angles.run(generate_quadrant_edges());
  }
}

PLAYTEST(CordicBench, gives_one_result_each_cycle) {
  co_await rst.pulse();
  const Job send_job = fork(angles.run(random_angles(100)));
  co_await clk.until(dut.in_valid_i);
  const std::uint64_t first_in = clk.cycle();
  co_await clk.until(dut.out_valid_o);
  check_equal(pipeline_depth, clk.cycle() - first_in, "the latency");
  co_await clk.until(dut.out_valid_o, false);
  check_equal(100, board.get_match_count(), "the count of consecutive results");
  co_await send_job.join();
}

PLAYTEST(CordicBench, fills_pipeline_under_stall) {
  results.stall(percent(100));
  co_await rst.pulse();
  co_await within(100 * clk.period(), angles.run(random_angles(pipeline_depth)));
  co_await clk.edge();
  check(!dut.in_ready_o, "in_ready_o is high while the pipeline is full and stalled");
  results.stall(percent(0));
}

PLAYTEST(CordicBench, reset_flushes_pipeline) {
  results.stall(percent(30));
  co_await rst.pulse();
  const Job send_job = fork(angles.run(random_angles(1'000)));
  while (!send_job.done()) {
    co_await clk.cycles(random.range(1, 80));
    co_await rst.pulse(1);
  }
}

PLAYTEST(CordicBench, is_within_one_lsb_for_every_angle, .seeds = 1) {
  Angle angle = -max_angle;
  double max_error = 0;
  results.seen.connect([&](SinCos result) {
    const double radians = angle++ / 65536.0;
    max_error = std::max({max_error, std::abs(result.sin - (65536 * std::sin(radians))),
                          std::abs(result.cos - (65536 * std::cos(radians)))});
    check(max_error <= 1, "the error at angle {} is {:.2f} LSB, expected at most 1", angle - 1, max_error);
  });
  co_await rst.pulse();
  co_await angles.run(generate_all_angles());
  co_await clk.until(dut.out_valid_o, false);
  metric("worst_error_lsb", max_error);
}

}  // namespace transform
