#include "agents/axi_stream.hpp"

struct AxiStreamBench : Bench<Demo> {
  Clock clk{*this, dut.clk};
  Reset rst{*this, clk, dut.rst_n, Active::low};
  AxiStreamSource in{*this, "in", clk, "s_axis"};
  AxiStreamSink out{*this, "out", clk, "m_axis"};
  Scoreboard<AxiStreamFrame> board{*this, "board", in.seen, out.seen};
};

PLAYTEST(AxiStreamBench, forwards_frame) {
  out.stall(percent(30));
  co_await rst.pulse();
  Task sending = in.send({.data = {1, 2, 3}});
  co_await sending;
}
