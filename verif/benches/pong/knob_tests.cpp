// Tests of the knob's reader and converter, with the Verilog that bsc generated as the DUTs.
#include <KnobConverter.hpp>
#include <KnobReader.hpp>
#include <playtest/playtest.hpp>

#include "coverage/pong/knob_coverage.hpp"

using namespace playtest;
using namespace pong;

struct ReaderBench : Bench<KnobReader> {
  Clock clk{*this, dut.CLK, 10_MHz};
  Reset rst{*this, clk, dut.RST_N, Active::low};
  Xadc xadc{*this, "xadc", clk, knob_address, dut.eoc, {dut.den, dut.dwe, dut.daddr, dut.drdy, dut.drpData}};
  KnobFilter filter;
  ReaderCoverage coverage{*this, xadc, filter};
  std::array<int, 2> expected_levels{};  // The level follows DRDY by two cycles.

  ReaderBench() {
    xadc.seen.connect([this](int code) { filter.add_sample(code); });
    clk.each_edge([this] {
      check_equal(expected_levels[0], dut.level, "the level");
      expected_levels = {expected_levels[1], filter.get_level()};
    });
  }
  void reset_phase() override { filter = {}, expected_levels = {}; }
};

PLAYTEST(ReaderBench, filters_noisy_readings) {
  xadc.noise(6);
  co_await rst.pulse();
  co_await xadc.run(generate_knob_motion(setting("items", 3'000)));
}

PLAYTEST(ReaderBench, reads_a_conversion_that_ends_during_an_access) {
  xadc.overlap(percent(60));
  xadc.drp.latency(1, 20);
  co_await rst.pulse();
  co_await xadc.run(generate_knob_motion(1'000));
}

PLAYTEST(ReaderBench, reset_clears_filter) {
  xadc.overlap(percent(60));
  co_await rst.pulse(1);
  const Job stimulus = fork(xadc.run(generate_knob_motion(1'000)));
  while (!stimulus.done()) {
    co_await clk.cycles(random.range(1, 300));
    co_await rst.pulse(1);
  }
}

struct ConverterBench : Bench<KnobConverter> {
  /// Holds each reading for the converter's latency. Until then paddleY must be the previous or the expected
  /// row.
  struct ReadingDriver : Driver<KnobReading> {
    explicit ReadingDriver(ConverterBench& parent) : Driver{parent, "knob"}, bench{parent} {}

    Task drive(const KnobReading& reading) override {
      auto& dut = bench.dut;
      const bool same_range = reading.range == KnobRange{dut.startAngle, dut.spanAngle};
      const int previous_row = dut.paddleY;
      const int expected = reading.range.get_paddle_y(reading.code);
      dut.startAngle = reading.range.start;
      dut.spanAngle = reading.range.span;
      dut.code = reading.code;
      for (int cycle = 0; cycle < 22; ++cycle) {
        co_await bench.clk.edge();
        const int row = dut.paddleY;
        if (same_range && row != previous_row && row != expected) break;
      }
      check(dut.paddleY == expected, "paddleY is {}, expected {}\n  from  {}", dut.paddleY.get(), expected,
            reading);
      seen.write(reading);
    }

    ConverterBench& bench;
    AnalysisPort<KnobReading> seen{*this, "seen"};
  };

  Clock clk{*this, dut.CLK, 10_MHz};
  Reset rst{*this, clk, dut.RST_N, Active::low};
  ReadingDriver knob{*this};
  ConverterCoverage coverage{*this, knob.seen};

  /// Checks `code` in each reference range against a row computed independently of the reference model.
  Task check_rows(int code, int first, int second, int third) {
    const std::array rows{first, second, third};
    for (int index = 0; const KnobRange range : reference_ranges) {
      const KnobReading reading{range, code};
      co_await knob.send(reading);
      check_equal(rows[index++], dut.paddleY, "the row");
    }
  }

  static constexpr std::array<KnobRange, 3> reference_ranges{{{30, 240}, {4, 200}, {135, 30}}};
};

PLAYTEST(ConverterBench, touches_the_top_wall_at_the_low_stop, .seeds = 1) {
  co_await rst.pulse(1);
  check_equal(top_row, dut.paddleY, "the row after a reset");
  co_await check_rows(0, 44, 44, 44);
}

PLAYTEST(ConverterBench, touches_the_bottom_wall_at_the_high_stop, .seeds = 1) {
  co_await rst.pulse();
  co_await check_rows(4095, 186, 186, 186);
}

PLAYTEST(ConverterBench, matches_reference_rows, .seeds = 1) {
  co_await rst.pulse();
  co_await check_rows(1500, 66, 88, 44);
  co_await check_rows(2300, 112, 145, 97);
  co_await check_rows(3000, 153, 186, 186);
}

PLAYTEST(ConverterBench, converts_every_code) {
  std::vector<KnobRange> ranges{reference_ranges.begin(), reference_ranges.end()};
  ranges.insert(ranges.end(),
                {{0, 300}, {0, 1}, {299, 1}, make_random_range(random), make_random_range(random)});
  co_await rst.pulse();
  for (const KnobRange range : ranges) co_await knob.run(generate_all_codes(range));
}

PLAYTEST(ConverterBench, finds_the_stops_of_any_range) {
  co_await rst.pulse();
  co_await knob.run(generate_end_stop_readings(300));
}

PLAYTEST(ConverterBench, takes_one_code_in_every_eleven_cycles) {
  constexpr KnobRange range;
  dut.startAngle = range.start;
  dut.spanAngle = range.span;
  for (int round = 0; round < 40; ++round) {
    rst.hold();
    co_await clk.edge();
    rst.release();
    int row = top_row;
    int next_row = top_row;
    for (int cycle = 0, cycles = random.range(1, 60); cycle < cycles; ++cycle) {
      dut.code = random.bits(12);
      co_await clk.edge();
      check_equal(row, dut.paddleY, "the row");
      if (cycle % 11 == 1) next_row = range.get_paddle_y(dut.code);
      if (cycle % 11 == 10) row = next_row;
    }
  }
}
