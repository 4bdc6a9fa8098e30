// The blocks between the game and the pins: painter, palette, frame link, controls and resets.
#include "models/common/memory_image.hpp"
#include "verif/benches/dino/blocks_bench.hpp"

using namespace dino;

namespace {

struct PainterBench : BlockBench<Scene> {
  static constexpr std::uint8_t uncleared_shade = 8;  // Not a valid shade, so an uncleared pixel mismatches.

  SlotCoverage coverage{*this};
  std::vector<std::uint8_t> sheet = models::read_memory_image<std::uint8_t>(design_file("sprites.hex"));
  std::vector<std::uint8_t> buffer;
  std::int64_t worst_margin = clocks_per_frame;

  PainterBench() : BlockBench{&DinoBlocks::painter_clk_i} {
    clk.each_edge(dut.write_o, [this] {
      if (dut.address_o >= buffer.size())
        fail("write to address {} is outside the buffer, or the painter is idle", dut.address_o.get());
      buffer[dut.address_o] = dut.shade_o;
    });
  }

  Task apply_item(const Scene& slots) override {
    buffer.assign(size_t{buffer_width} * buffer_height, uncleared_shade);
    co_await pulse_port(dut.paint_i);
    const std::uint64_t start = clk.cycle();
    for (int slot_index = -1; !dut.painted_o;) {
      co_await clk.until([&] { return dut.painted_o || dut.slot_index_o != slot_index; });
      dut.slot_i = slots[slot_index = dut.slot_index_o];
    }
    worst_margin = std::min(worst_margin, clocks_per_frame - std::int64_t(clk.cycle() - start));

    const std::vector<std::uint8_t> expected = paint_scene(slots, sheet);
    const auto index = std::ranges::mismatch(expected, buffer).in1 - expected.begin();
    if (index != std::ssize(expected)) {
      fail("buffer pixel ({}, {}) has shade {}, expected {}", index % buffer_width, index / buffer_width,
           buffer[index], expected[index]);
    }
    check(worst_margin > 0, "the painter is {} clocks late", -worst_margin);
    buffer.clear();
    for (const SpriteSlot& slot : slots) coverage.sample(slot);
    co_await clk.cycles(3);
  }
};

struct PaletteInput {
  int shade, night_rate;
};

struct PaletteBench : BlockBench<PaletteInput> {
  Task apply_item(const PaletteInput& input) override {
    dut.shade_i = input.shade;
    dut.night_rate_i = input.night_rate;
    co_await clk.cycles(2);
    const int expected = get_grey_level(input.shade, input.night_rate);
    check(dut.grey_o == expected, "grey_o is {}, expected {}, for {}", dut.grey_o.get(), expected, input);
  }
};

/// Adds the top level's other two clocks, for the blocks that cross clock domains.
template <class Item>
struct CrossingBench : BlockBench<Item> {
  CrossingBench() : BlockBench<Item>{&DinoBlocks::game_clk_i} {}
  Clock uart_clk{*this, this->dut.uart_clk_i, 460.8_kHz};
  Clock video_clk{*this, this->dut.video_clk_i, 83.46_MHz, Time{this->random.below(11'000U)}};
};

struct LinkBench : CrossingBench<BufferSwap> {
  struct DisplayState {
    bool showing, buffer;
    int night_rate;
  };

  Scoreboard<DisplayState> scoreboard{*this, "shown"};
  DisplayState shown{};
  bool was_vblank = false;

  LinkBench() {
    video_clk.each_edge(dut.video_rst_no, [this] {
      const DisplayState current{dut.showing_o, dut.front_o, dut.night_rate_o};
      if (!are_values_equal(current, shown)) {
        if (!was_vblank) fail("the display state changed outside vertical blanking, to {}", current);
        scoreboard.observe(shown = current);
      }
      was_vblank = dut.vblank_i;
      dut.vblank_i = random.chance(percent(30));
    });
  }

  Task apply_item(const BufferSwap& item) override {
    co_await clk.until([this] { return dut.game_rst_no && dut.free_o; });
    check(scoreboard.outstanding() == 0 && dut.back_o != dut.front_o,
          "free_o is high while the back buffer is pending or displayed");
    co_await clk.cycles(item.paint_cycles);
    dut.night_rate_i = item.night_rate;
    scoreboard.expect({true, dut.back_o, item.night_rate});
    co_await pulse_port(dut.painted_i);
    dut.night_rate_i = (item.night_rate + 1) % 64;  // The input changes while the swap is pending.
  }
};

struct ResetBench : CrossingBench<ResetPulse> {
  Task check_reset_release(Clock& clock, BitPortRef reset) {
    for (int edge = 0; edge < 2; ++edge) {
      co_await clock.edge();
      check(!reset, "{} was deasserted before the second edge of its clock",
            reset.get_port().get_port_name());
    }
    co_await settled();
    check(bool(reset), "{} was not deasserted on the second edge of its clock",
          reset.get_port().get_port_name());
  }

  Task apply_item(const ResetPulse& pulse) override {
    dut.rst_ni = false;
    co_await delay({std::uint64_t(pulse.asserted_ps)});
    check(!dut.uart_rst_no && !dut.game_rst_no && !dut.video_rst_no,
          "a domain reset was not asserted with rst_ni");
    dut.rst_ni = true;
    co_await settled();
    co_await join(check_reset_release(uart_clk, dut.uart_rst_no), check_reset_release(clk, dut.game_rst_no),
                  check_reset_release(video_clk, dut.video_rst_no),
                  delay({std::uint64_t(pulse.released_ps)}));
  }
};

struct ControlsBench : BlockBench<ControlInputs> {
  static constexpr int debounce_cycles = 166'667;

  Clock uart_clk{*this, dut.uart_clk_i, 460.8_kHz};
  Motion buttons;

  ControlsBench() : BlockBench{&DinoBlocks::game_clk_i} { dut.jump_ni = dut.duck_ni = true; }

  void check_controls(const ControlInputs& item) {
    const Motion selected = item.use_sensor ? item.sensor : buttons;
    check_equal(Controls{selected.jump, selected.duck, item.use_sensor, item.seed}, dut.controls_o,
                "the controls");
  }

  Task apply_item(const ControlInputs& item) override {
    dut.motion_i = item.sensor;
    dut.use_sensor_i = item.use_sensor;
    dut.seed_i = item.seed;
    if (item.buttons != buttons) {
      // A bounce restarts the debounce timer.
      for (const Motion contacts : {item.buttons, buttons, item.buttons}) {
        co_await clk.cycles(100);
        dut.jump_ni = !contacts.jump;
        dut.duck_ni = !contacts.duck;
      }
      co_await clk.cycles(debounce_cycles + 2);
      check_controls(item);
      buttons = item.buttons;
      co_await clk.cycles(2);
    } else {
      co_await uart_clk.cycles(12);
    }
    check_controls(item);
  }
};

}  // namespace

PLAYTEST(PainterBench, painter_clips_at_every_edge) {
  co_await run_sequence(generate_items(setting("scenes", 4), make_random_scene));
}

PLAYTEST(PainterBench, painter_finishes_the_fullest_scene, .seeds = 1) {
  co_await run_sequence(each_of(std::vector(1, make_worst_case_scene())));
  metric("painter_margin_clocks", double(worst_margin));
}

PLAYTEST(PaletteBench, palette_fades_every_shade, .seeds = 1) {
  std::vector<PaletteInput> inputs;
  inputs.reserve(512);
  for (int i = 0; i < 512; ++i) inputs.push_back({i % 8, i / 8});
  co_await run_sequence(each_of(inputs));
}

PLAYTEST(LinkBench, link_shows_only_what_was_sent) {
  co_await run_sequence(generate_items(setting("items", 1000), make_random_buffer_swap));
}

PLAYTEST(ResetBench, resets_end_on_an_edge) {
  co_await run_sequence(generate_items(setting("items", 30), make_random_reset_pulse));
}

PLAYTEST(ControlsBench, controls_have_no_motion_after_reset, .seeds = 2) {
  dut.use_sensor_i = true;
  co_await rst.pulse();
  for (int cycle = 0; cycle < 1'000; ++cycle) {
    co_await clk.edge();
    const auto controls = dut.controls_o.as<Controls>();
    check(!controls.jump && !controls.duck, "controls_o is {} after reset, expected no motion", controls);
  }
}

PLAYTEST(ControlsBench, controls_follow_the_chosen_input) {
  std::vector<ControlInputs> inputs;
  // Each change of the buttons detects a debounce time that is one cycle off with a probability of 1/2.
  constexpr std::array<Motion, 3> button_states{{{}, {true, false}, {false, true}}};
  for (int change = 0; change <= 15; ++change) {
    const Motion pressed = button_states.at(change % button_states.size());
    for (int i = 0; i < 8; ++i) {
      const Motion sensor = random.pick<Motion>({{}, {true, false}, {false, true}});
      inputs.push_back({pressed, sensor, i % 4 != 0, random.below<std::uint16_t>(2048)});
    }
  }
  co_await run_sequence(each_of(inputs));
}
