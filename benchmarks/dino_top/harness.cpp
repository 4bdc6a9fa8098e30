// All of Dino on its three clocks: the sensor reports a jump in every frame, and every pixel is compared.
#include "benchmarks/harness.hpp"

#include <Vdut.h>

#include <algorithm>
#include <array>
#include <deque>

#include "models/common/memory_image.hpp"
#include "models/dino/renderer.hpp"
#include "models/dino/sensor.hpp"

using namespace dino;

namespace {

inline constexpr int total_columns = 1680, total_lines = 828;

// Appends the line's level for each UART clock cycle of `packet`.
void queue_packet(std::deque<bool>& line, const Packet& packet) {
  for (const int byte : encode_packet(packet)) {
    for (int i = 0; i < 10; ++i) line.insert(line.end(), 8, ((byte << 1 | 1 << 9) >> i & 1) != 0);
  }
}

class FrameChecker {
 public:
  FrameChecker(harness::Run& run, const Controls& controls) : run_{run}, controls_{controls} {}

  int frames = 0;
  std::array<std::uint64_t, 4> bins{};

  // Checks one pixel clock, and returns whether vsync starts in it.
  bool sample_pixel(const Vdut& dut) {
    if (y_ < 0 && !dut.vsync_o) return false;
    if (y_ < 0) y_ = 801;
    const bool starts = x_ == 0 && y_ == 801;
    if constexpr (harness::checking) {
      if (starts) predict_frame();
      const bool active = x_ < buffer_width && y_ < screen_height;
      const bool hsync = x_ < 1344 || x_ >= 1480;
      const bool vsync = y_ >= 801 && y_ < 804;
      if (dut.active_o != active || dut.hsync_o != hsync || dut.vsync_o != vsync)
        run_.report_failure("active_o, hsync_o or vsync_o differs");
      const uint32_t colour = dut.red_o << 16 | dut.green_o << 8 | dut.blue_o;
      if (colour != (active ? expected_[(y_ * buffer_width) + x_] : 0))
        run_.report_failure("a pixel differs");
    }
    if (++x_ == total_columns) {
      x_ = 0;
      y_ = (y_ + 1) % total_lines;
      frames += int(y_ == screen_height);
    }
    return starts;
  }

 private:
  void predict_frame() {
    if (frames == 0) sheet_ = models::read_memory_image<uint8_t>("sprites.hex");
    if (frames >= 2) game_.step_frame(controls_);
    expected_ =
        render_screen(frames == 0 ? Scene{} : make_scene(game_), game_.get_world().night.rate, sheet_);
    ++bins[int(game_.get_world().dino.get_pose())];
  }

  harness::Run& run_;
  Controls controls_;
  Game game_;
  std::vector<uint8_t> sheet_;
  std::vector<uint32_t> expected_;
  int x_ = 0, y_ = -1;
};

}  // namespace

int main(int argc, char** argv) {
  harness::Run run{argc, argv};
  Vdut dut{&run.context};
  const Controls controls{true, false, true, uint16_t(run.range(0, 2047))};
  FrameChecker checker{run, controls};
  std::deque<bool> line;
  dut.rst_ni = dut.uart_clk_i = dut.game_clk_i = dut.video_clk_i = 0;
  dut.sensor_rx_i = dut.jump_ni = dut.duck_ni = dut.use_sensor_i = 1;
  dut.seed_i = controls.seed;
  dut.eval();

  // Half periods, in femtoseconds.
  constexpr std::uint64_t uart_half_period = 1'085'069'444, game_half_period = 15'000'000,
                          video_half_period = 5'990'894;
  for (std::uint64_t uart = uart_half_period, game = game_half_period, video = video_half_period;
       checker.frames < run.size + 2;) {
    const std::uint64_t now = std::min({uart, game, video});
    if (now == uart) {
      uart += uart_half_period;
      if ((dut.uart_clk_i ^= 1) == 0 && !line.empty()) dut.sensor_rx_i = line.front(), line.pop_front();
    }
    if (now == game) game += game_half_period, dut.game_clk_i ^= 1;
    if (now == video) {
      video += video_half_period;
      if ((dut.video_clk_i ^= 1) == 0) {
        dut.rst_ni = ++run.cycles > 8;
        if (dut.rst_ni && checker.sample_pixel(dut)) {
          queue_packet(line, {.kind = acceleration_kind});
          queue_packet(line, {.kind = angle_kind, .y = 16'000});
        }
      }
    }
    dut.eval();
  }
  dut.final();
  return run.report_results(checker.bins);
}
