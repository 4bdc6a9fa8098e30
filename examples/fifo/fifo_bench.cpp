#include <Fifo.hpp>
#include <playtest/playtest.hpp>

#include "agents/stream.hpp"

using namespace playtest;
using Word = std::uint8_t;

Sequence<Word> random_words(int count) {
  Random random{"words"};
  while (count-- > 0) co_yield random.any<Word>();
}

struct FifoBench : Bench<Fifo> {
  Clock wr_clk{*this, dut.wr_clk_i};
  Clock rd_clk{*this, dut.rd_clk_i};
  Reset wr_rst{*this, wr_clk, dut.wr_rst_ni, Active::low};
  Reset rd_rst{*this, rd_clk, dut.rd_rst_ni, Active::low};
  StreamSource<Word> writer{*this, "writer", wr_clk, dut.wr_valid_i, dut.wr_ready_o, dut.wr_data_i};
  StreamSink<Word> reader{*this, "reader", rd_clk, dut.rd_valid_o, dut.rd_ready_i, dut.rd_data_o};
  Scoreboard<Word> board{*this, "board", writer.seen, reader.seen};
  Covergroup<Word> writes{*this, "writes", writer.seen};

  FifoBench() {
    writes.point("level", [this](Word) { return board.outstanding(); }, each_value(1, Fifo::Depth));
  }

  Task reset(int cycles = 4) { co_await join(wr_rst.pulse(cycles), rd_rst.pulse(cycles)); }
};

PLAYTEST(FifoBench, keeps_order_at_any_pace) {
  co_await reset();
  for (const int pace : {0, 20, 50, 80}) {
    writer.idle(percent(pace));
    reader.stall(percent(80 - pace));
    co_await writer.run(random_words(200));
  }
}

PLAYTEST(FifoBench, holds_exactly_its_depth) {
  reader.stall(percent(100));
  co_await reset();
  co_await within(1_us, writer.run(random_words(Fifo::Depth)));
  co_await wr_clk.cycles(10);
  check(!dut.wr_ready_o, "a full FIFO is still ready");
  reader.stall(percent(0));
}

PLAYTEST(FifoBench, is_empty_after_a_reset) {
  co_await reset();
  const Job writing = fork(writer.run(random_words(500)));
  while (!writing.done()) {
    co_await wr_clk.cycles(random.range(1, 40));
    co_await reset(1);
  }
}
