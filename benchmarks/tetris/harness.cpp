// Tetris from its keys to its pixels: 200 bouncing presses in each frame, and every pin checked in every
// cycle.
#include <Vdut.h>

#include <array>
#include <vector>

#include "benchmarks/harness.hpp"
#include "models/tetris/screen.hpp"
#include "models/tetris/top_level.hpp"

using namespace tetris;

namespace {

inline constexpr int presses_per_frame = 200;
inline constexpr int line_cycles = 800;
inline constexpr int line_count = 525;

// Fills `contacts` with the key levels of each cycle of a frame, from the start of vertical blanking.
void generate_frame_contacts(harness::Run& run, std::vector<KeyMask>& contacts) {
  contacts.assign(static_cast<std::size_t>(line_cycles) * run.range(145, 200), 0);
  const auto append_transition = [&](KeyMask from, KeyMask to) {
    for (int bounces = run.range(0, 3); bounces > 0; --bounces) {
      contacts.insert(contacts.end(), run.range(2, 4), to);
      contacts.insert(contacts.end(), run.range(2, 4), from);
    }
    contacts.insert(contacts.end(), std::size_t{2} * short_timing.debounce_cycles, to);
  };
  for (int press = 1; press <= presses_per_frame; ++press) {
    const KeyMask key =
        press == presses_per_frame ? get_key_mask(Move::down) : 1 << run.range(0, key_count - 1);
    append_transition(0, key);
    append_transition(key, 0);
  }
  contacts.resize(std::size_t{line_cycles} * line_count);
}

}  // namespace

int main(int argc, char** argv) {
  harness::Run run{argc, argv};
  Vdut dut{&run.context};
  TopLevelModel model{short_timing};
  std::vector<KeyMask> contacts;
  std::vector<uint32_t> expected;

  const auto run_cycle = [&] {
    dut.clk_i = 0;
    dut.eval();
    dut.clk_i = 1;
    dut.eval();
    ++run.cycles;
  };
  dut.rst_ni = 0;
  for (int i = 0; i < 4; ++i) run_cycle();
  dut.rst_ni = 1;
  for (int i = 0; i < 2; ++i) run_cycle();

  for (std::int64_t frame = 0; frame < run.size; ++frame) {
    generate_frame_contacts(run, contacts);
    if constexpr (harness::checking) expected = draw_screen(model.start_frame().after);
    for (int line = 0; line < line_count; ++line) {
      const int y = (line + screen_height) % line_count;
      for (int x = 0; x < line_cycles; ++x) {
        const KeyMask keys = contacts[(line * line_cycles) + x];
        dut.rotate_i = keys & 1;
        dut.left_i = keys >> 1 & 1;
        dut.right_i = keys >> 2 & 1;
        dut.down_i = keys >> 3 & 1;
        dut.start_i = keys >> 4;
        run_cycle();
        if constexpr (!harness::checking) continue;

        model.run_cycle(keys);
        const bool is_visible = x < screen_width && y < screen_height;
        const uint32_t colour = (dut.red_o << 16 | dut.green_o << 8 | dut.blue_o) * 0x11;
        if (colour != (is_visible ? expected[(y * screen_width) + x] : 0))
          run.report_failure("pixel colour mismatch");
        if (dut.hsync_no == (x >= 656 && x < 752)) run.report_failure("hsync_no mismatch");
        if (dut.vsync_no == (y >= 490 && y < 492)) run.report_failure("vsync_no mismatch");
        if (dut.dac_blank_no != is_visible) run.report_failure("dac_blank_no mismatch");
      }
    }
  }
  dut.final();
  return run.report_results(std::array<int, 0>{});
}
