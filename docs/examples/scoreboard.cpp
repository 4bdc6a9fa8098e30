#include <playtest/scoreboard.hpp>

#include "agents/stream.hpp"

// The reference model of a filter that drops odd values.
std::optional<int> keep_even(int value) { return value % 2 == 0 ? std::optional{value} : std::nullopt; }

struct FilterBench : DemoBench {
  StreamSource<int> in{*this, "in", clk, dut.in_valid, dut.in_ready, dut.in_data};
  StreamSink<int> out{*this, "out", clk, dut.out_valid, dut.out_ready, dut.out_data};
  Scoreboard<int> board{*this, "board", in.seen | keep_even, out.seen};
};
