#include "agents/stream.hpp"

struct Pixel {
  std::uint32_t value;
  bool is_last;
};

struct PixelBench : DemoBench {
  // The payload is one port, or a function that accesses several.
  StreamSource<Pixel> in{*this, "in", clk, dut.in_valid, dut.in_ready, [this](const Pixel& pixel) {
                           dut.in_data = pixel.value;
                           dut.in_last = pixel.is_last;
                         }};
  StreamSink<std::uint32_t> out{*this, "out", clk, dut.out_valid, dut.out_ready, dut.out_data};
  Scoreboard<std::uint32_t> board{*this, "board", in.seen | [](const Pixel& pixel) { return pixel.value; },
                                  out.seen};
};

PLAYTEST(PixelBench, forwards_pixel) {
  in.idle(percent(20));
  out.stall(percent(40));
  co_await rst.pulse();
  const Pixel pixel{7, true};
  co_await in.send(pixel);
}
