// The agents on the unit's ports.
#pragma once

#include <Transform.hpp>
#include <playtest/playtest.hpp>

#include "agents/axi_lite.hpp"
#include "models/transform/isa.hpp"

namespace transform {

/// One retired instruction. `pe` is from 0 to 31.
struct TraceItem {
  int pe;
  int pc;
  Word value;
};

class TraceMonitor : public playtest::Component {
 public:
  TraceMonitor(Component& parent, playtest::Clock& clock, const Transform& dut) : Component{parent, "trace"} {
    clock.each_edge([this, &dut] {
      if (dut.trace_retired_o == 0U) return;
      const auto pcs = dut.trace_pc_o.get();
      const auto values = dut.trace_value_o.get();
      for (Word remaining = dut.trace_retired_o; remaining != 0; remaining &= remaining - 1) {
        const int pe = std::countr_zero(remaining);
        seen.write({pe, pcs[pe], values[pe]});
      }
    });
  }

  playtest::AnalysisPort<TraceItem> seen{*this, "seen"};
};

struct ClockedBench : playtest::Bench<Transform> {
  playtest::Clock clk{*this, dut.clk_i};
  playtest::Reset rst{*this, clk, dut.rst_ni, playtest::Active::low};
};

/// The trace port lags by one cycle, so it is sampled before the other ports.
struct TracedBench : ClockedBench {
  TraceMonitor trace{*this, clk, dut};
};

template <class Base = ClockedBench>
struct UnitBench : Base {
  using Base::clk;
  using Base::dut;
  using Source = playtest::StreamSource<Word>;
  using Sink = playtest::StreamSink<Word>;

  playtest::AxiLiteManager host{*this, "host", clk, "host"};
  std::array<Source, 2> in{Source{*this, "in0", clk, dut.in0_valid_i, dut.in0_ready_o, dut.in0_word_i},
                           Source{*this, "in1", clk, dut.in1_valid_i, dut.in1_ready_o, dut.in1_word_i}};
  std::array<Sink, 2> out{Sink{*this, "out0", clk, dut.out0_valid_o, dut.out0_ready_i, dut.out0_word_o},
                          Sink{*this, "out1", clk, dut.out1_valid_o, dut.out1_ready_i, dut.out1_word_o}};

  /// Sets the idle probability of both sources, and the stall probability of both sinks.
  void set_backpressure(playtest::Probability idle, playtest::Probability stall) {
    for (Source& source : in) source.idle(idle);
    for (Sink& sink : out) sink.stall(stall);
  }
};

}  // namespace transform
