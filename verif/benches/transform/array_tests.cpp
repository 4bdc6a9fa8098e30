// Tests of the whole unit: random programs against the instruction-set simulator, and the transform programs
// against the fixed-point model too.
#include <playtest/registers.hpp>

#include "sequences/transform/angle_sequences.hpp"
#include "sequences/transform/program_sequences.hpp"
#include "sequences/transform/vertex_sequences.hpp"
#include "verif/benches/common/launch_edge.hpp"
#include "verif/benches/transform/lockstep.hpp"
#include "verif/benches/transform/vertex_bench.hpp"

namespace transform {

using namespace playtest;

constexpr std::array axes{RotationAxis::x, RotationAxis::y, RotationAxis::z, RotationAxis::any};

struct ArrayBench : VertexBench<TracedBench> {
  LockstepChecker lockstep{*this};
  InstructionCoverage instruction_coverage{*this, lockstep.retired};
  HostCoverage host_coverage{*this, host.monitor.seen};

  Task start_random_program(int cluster, int rounds) {
    lockstep.allow_uninitialized_loads();
    return send_writes(
        driver.start_cluster(cluster, ProgramGenerator::generate_program(Random{"program"}, rounds)));
  }

  Task wait_until_halted() {
    for (Word halted = 0; halted != ~Word{0}; co_await clk.cycles(random.range(1, 40))) {
      halted = co_await host.read(halted_address);
    }
  }

  /// Returns the mean cycles between results in steady state.
  TaskOf<double> measure_cycles_per_vertex(Scoreboard<Vertex>& board) {
    constexpr int count = 100;
    const std::uint64_t initial_count = board.get_match_count();
    fork(in[0].run(generate_in_range_vertices(count + 60)));
    co_await clk.until([&] { return board.get_match_count() == initial_count + 30; });
    const std::uint64_t first = clk.cycle();
    co_await clk.until([&] { return board.get_match_count() == initial_count + 30 + count; });
    const auto cycles = static_cast<double>(clk.cycle() - first);
    co_await clk.until([&] { return board.get_match_count() == initial_count + 60 + count; });
    co_return cycles / count;
  }
};

PLAYTEST(ArrayBench, runs_random_programs) {
  set_backpressure(percent(random.pick({0, 50, 85})), percent(random.pick({30, 80})));
  host.stall(percent(10));
  co_await rst.pulse();
  for (int cluster = 0; cluster < cluster_count; ++cluster) {
    background(in[cluster].run(generate_endless_words()));
    co_await start_random_program(cluster, setting("rounds", 32));
  }
  co_await join(host.writes.run(generate_random_writes(100, draw_data_address)),
                host.reads.run(generate_random_reads(100, draw_data_address)));
  co_await wait_until_halted();
}

PLAYTEST(ArrayBench, stops_and_restarts_at_any_time, .suite = Suite::nightly) {
  co_await rst.pulse();
  for (int cluster = 0; cluster < cluster_count; ++cluster) {
    background(in[cluster].run(generate_endless_words()));
    co_await start_random_program(cluster, 2);
  }
  for (int i = 0; i < 60; ++i) {
    const int pause = random.pick({0, 20, 300}) + random.below(10);
    co_await clk.cycles(pause);
    co_await host.write(control_address, random.below(4));
    co_await host.reads.run(generate_random_reads(2, draw_host_address));
  }
  co_await host.write(control_address, get_run_bit(0) | get_run_bit(1));
  co_await wait_until_halted();
}

PLAYTEST(ArrayBench, random_access_responses) {
  co_await rst.pulse();
  for (int cluster = 0; cluster < cluster_count; ++cluster) {
    host.idle(percent(random.pick({0, 60})));
    host.stall(percent(50));
    co_await join(host.writes.run(generate_random_writes(300, draw_host_address)),
                  host.reads.run(generate_random_reads(300, draw_host_address)));
    co_await start_routine(cluster, Routine::sin_cos);
  }
}

struct RegisterBench : ArrayBench {
  RegisterModel map{*this, "map", host};
  Register& control = map.add("control", control_address, {{"run", 0, 2}, {"chain", 2, 1}});
  Register& halted =
      map.add("halted", halted_address, {{.name = "pes", .access = Access::read_only, .is_volatile = true}});
};

PLAYTEST(RegisterBench, register_reset_and_access) {
  co_await rst.pulse();
  co_await map.test_reset_values();
  for (int pe = 0; pe < cluster_count * pe_count; ++pe)
    co_await host.write(get_code_address(pe / pe_count, pe % pe_count, 0), 0);
  co_await map.test_access();
}

PLAYTEST(ArrayBench, scales_at_the_corners) {
  co_await rst.pulse();
  for (const Fixed scale : corner_numbers) {
    const TransformParameters parameters{
        .scale = {scale, draw_full_range_number(random), draw_full_range_number(random)},
        .offset = {0, draw_full_range_number(random), draw_full_range_number(random)}};
    co_await start_routine(0, Routine::scale, parameters);
    co_await in[0].run(generate_corner_vertices());
    co_await in[0].run(generate_full_range_vertices(30));
  }
  co_await start_routine(0, Routine::scale, draw_in_range_parameters(random, RotationAxis::z));
  co_await in[0].run(generate_corner_vertices());
  co_await in[0].run(generate_in_range_vertices(30));
}

PLAYTEST(ArrayBench, rotates_at_the_corners, .suite = Suite::nightly, .seeds = 3) {
  co_await rst.pulse();
  for (const RotationAxis about : axes) {
    for (const Angle angle : corner_angles) {
      const TransformParameters parameters{.angle = angle, .about = about, .axis = draw_unit_vector(random)};
      co_await start_routine(1, Routine::rotate, parameters);
      co_await in[1].run(generate_corner_vertices());
      co_await in[1].run(generate_full_range_vertices(5));
    }
  }
}

PLAYTEST(ArrayBench, composes_under_back_pressure) {
  set_backpressure(percent(30), percent(70));
  co_await rst.pulse();
  for (const RotationAxis about : axes) {
    co_await start_composite(draw_in_range_parameters(random, about));
    co_await in[0].run(generate_in_range_vertices(20));
    co_await start_composite(draw_full_range_parameters(random, about));
    co_await in[0].run(generate_full_range_vertices(20));
  }
  background(in[1].run(generate_endless_words()));  // The chained cluster must ignore these.
  co_await in[0].run(generate_full_range_vertices(20));
}

PLAYTEST(ArrayBench, composes_on_one_pe, .suite = Suite::nightly, .seeds = 3) {
  co_await rst.pulse();
  for (int i = 0; i < 6; ++i) {
    TransformParameters parameters =
        (i % 2 == 0 ? draw_in_range_parameters : draw_full_range_parameters)(random, RotationAxis::z);
    if (i < 2) parameters.offset = {};
    co_await start_routine(0, Routine::one_pe, parameters);
    co_await in[0].run(generate_corner_vertices());
    co_await in[0].run(generate_full_range_vertices(10));
    co_await in[0].run(generate_in_range_vertices(10));
  }
}

PLAYTEST(ArrayBench, meets_its_cycle_counts) {
  co_await rst.pulse();
  double array = 0;
  for (const RotationAxis about : axes) {
    co_await start_composite(draw_in_range_parameters(random, about));
    const double cycles = co_await measure_cycles_per_vertex(boards[1]);
    metric("cycles_about_" + describe(about), cycles);
    if (about != RotationAxis::any) array = std::max(array, cycles);
  }
  co_await start_routine(0, Routine::one_pe, draw_in_range_parameters(random, RotationAxis::z));
  const double one_pe = co_await measure_cycles_per_vertex(boards[0]);
  metric("cycles_on_one_pe", one_pe);
  metric("speed_up", one_pe / array);
  check(array <= 18, "a vertex takes {} cycles, expected at most 18", array);
  check(one_pe <= 64, "the one-PE baseline takes {} cycles per vertex, expected at most 64", one_pe);
  check(one_pe / array >= 8.6, "the speed-up of 32 PEs over one is {:.2f}, expected at least 8.6",
        one_pe / array);
}

PLAYTEST(ArrayBench, reloads_one_cluster_while_the_other_runs) {
  set_backpressure(percent(10), percent(20));
  co_await rst.pulse();
  for (int running_cluster = 0; running_cluster < cluster_count; ++running_cluster) {
    const int reloaded_cluster = 1 - running_cluster;
    co_await start_routine(running_cluster, Routine::scale,
                           draw_in_range_parameters(random, RotationAxis::z));
    const std::uint64_t initial_count = boards[running_cluster].get_match_count();
    const auto stream_job = fork(in[running_cluster].run(generate_in_range_vertices(700)));
    co_await start_routine(reloaded_cluster, Routine::rotate,
                           draw_in_range_parameters(random, static_cast<RotationAxis>(random.below(3))));
    check(!stream_job.done() && boards[running_cluster].get_match_count() > initial_count + 100,
          "the reload did not overlap the stream");
    co_await in[reloaded_cluster].run(generate_in_range_vertices(50));
    co_await stream_job.join();
  }
}

PLAYTEST(ArrayBench, reset_stops_clusters, .suite = Suite::nightly, .seeds = 5) {
  set_backpressure(percent(0), percent(50));
  co_await rst.pulse();
  for (int i = 0; i < 3; ++i) {
    co_await start_composite(draw_in_range_parameters(random, RotationAxis::z));
    const auto stream_job = background(in[0].run(generate_endless_words()));
    const auto read_job = background(host.reads.run(generate_random_reads(1'000, draw_data_address)));
    co_await clk.cycles(random.range(400, 600));
    stream_job.cancel();
    read_job.cancel();
    co_await rst.pulse();
    check_equal(0, co_await host.read(control_address), "the control register");
  }
}

struct SinCosBench : ArrayBench {
  StreamSource<Angle> angles{*this, "angles", clk, dut.angle_valid_i, dut.angle_ready_o, dut.angle_i};
  StreamSink<SinCos> results{*this, "results", clk, dut.sin_cos_valid_o, dut.sin_cos_ready_i, dut.sin_cos_o};
  Scoreboard<SinCos> block_board{*this, "block_board", angles.seen | CordicModel{}, results.seen};

  static std::array<Word, 2> predict_sin_cos(Word angle) {
    const auto [sin, cos] = CordicModel{}(wrap_angle(static_cast<Angle>(angle)));
    return {static_cast<Word>(sin), static_cast<Word>(cos)};
  }
  Scoreboard<Word> program_board{*this, "program_board", in[1].seen | predict_sin_cos, out[1].seen};
};

PLAYTEST(SinCosBench, runs_cordic_as_a_program_and_as_a_block) {
  angles.idle(percent(20));
  results.stall(percent(40));
  fork(angles.run(random_angles(1'000)));
  co_await rst.pulse();
  co_await benches::check_launch_edge(clk, dut.sin_cos_valid_o);
  co_await start_routine(1, Routine::sin_cos);
  for (const Angle angle : corner_angles) co_await in[1].send(angle);
  co_await in[1].run(generate_full_range_vertices(2));
}

// Omits the trace monitor, as the benchmark baselines do.
using StreamingBench = VertexBench<ClockedBench>;

PLAYTEST(StreamingBench, streams_many_vertices, .suite = Suite::nightly, .seeds = 3) {
  set_backpressure(percent(20), percent(40));
  co_await rst.pulse();
  co_await start_composite(draw_in_range_parameters(random, RotationAxis::z));
  co_await in[0].run(generate_in_range_vertices(setting("items", 5'000)));
}

}  // namespace transform
