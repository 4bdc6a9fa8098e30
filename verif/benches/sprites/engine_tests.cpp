// Compares the engine with the reference compositor, through its APB port: the full-size compositor pixel by
// pixel, and a small complete engine at the video pins.
#include <SmallEngine.hpp>
#include <SpriteCompositor.hpp>
#include <playtest/playtest.hpp>

#include "models/common/memory_image.hpp"
#include "sequences/sprites/apb_sequences.hpp"
#include "verif/benches/sprites/predictor.hpp"
#include "verif/benches/sprites/register_model.hpp"
#include "verif/benches/sprites/video_checker.hpp"

namespace sprites {

using namespace playtest;

// The parameters that small_engine.sv sets. SpriteCompositor must have the specified defaults.
constexpr EngineConfig small_config{.objects = 5, .width = 20, .height = 12, .channel_bits = 2};
constexpr int small_frame_cycles = 2503;

template <class Ports>
struct ApbBench : Bench<Ports> {
  explicit ApbBench(const char* image) : rom_image{design_file(image)} { apb.share_bus(); }

  static constexpr EngineConfig config = std::same_as<Ports, SmallEngine> ? small_config : EngineConfig{};
  using Bench<Ports>::dut;
  std::string rom_image;
  Clock clk{*this, dut.clk_i};
  Reset rst{*this, clk, dut.rst_ni, Active::low};
  ApbRequester apb{*this,
                   "apb",
                   clk,
                   {dut.psel_i, dut.penable_i, dut.pwrite_i, dut.paddr_i, dut.pwdata_i, dut.prdata_o,
                    dut.pready_o, &dut.pslverr_o}};
  EnginePredictor predictor{*this,         config,       models::read_memory_image(rom_image), clk, apb.seen,
                            dut.latched_o, dut.painted_o};
  EngineRegisterModel registers{*this, config, apb};
};

/// Replaces the frame timer and the canvas RAM. Each item is a delay in cycles before start_i, and completes
/// at painted_o.
struct FrameDriver : Driver<int> {
  explicit FrameDriver(ApbBench<SpriteCompositor>& parent) : Driver{parent, "frames"}, bench{parent} {
    bench.clk.each_edge(bench.dut.pixel_valid_o, [this] { colours.push_back(bench.dut.pixel_o); });
  }

  Task drive(const int& delay) override {
    constexpr EngineConfig config = ApbBench<SpriteCompositor>::config;
    co_await bench.clk.cycles(config.objects + delay);
    bench.dut.start_i = true;
    co_await bench.clk.edge();
    bench.dut.start_i = false;
    co_await within(15_ms, bench.clk.until(bench.dut.painted_o));
    check_equal(config.width * config.height, colours.size(), "the count of pixels");
    seen.write({config.width, config.height, render_frame(config, std::exchange(colours, {}))});
  }

  ApbBench<SpriteCompositor>& bench;
  std::vector<std::uint32_t> colours;
  AnalysisPort<Image> seen{*this, "seen"};
};

struct CompositorBench : ApbBench<SpriteCompositor> {
  CompositorBench() : ApbBench{"art.hex"} {
    predictor.canvases.connect(
        [this](const Canvas& canvas) { board.expect(render_frame(config, canvas.colours)); });
  }

  FrameDriver frames{*this};
  ImageScoreboard board{*this, "board", frames.seen};

  /// Half of the frames start while their scene is being written.
  Task paint_random_scenes(int count) {
    while (count-- > 0) {
      co_await join(apb.run(generate_random_scene_accesses(config, 7'000)),
                    frames.send(random.range(0, 300)));
      co_await apb.run(generate_collision_reads(config));
    }
  }
};

PLAYTEST(CompositorBench, paints_random_scenes) {
  const int scenes = setting("scenes", 40);
  time_limit(scenes * 20_ms);
  co_await rst.pulse();
  co_await paint_random_scenes(scenes);
}

PLAYTEST(CompositorBench, paints_worst_case_scene, .seeds = 1) {
  co_await rst.pulse();
  co_await apb.run(generate_scene_writes(config, make_worst_case_scene(config)));
  co_await frames.send(0);
  co_await apb.run(generate_collision_reads(config));
}

PLAYTEST(CompositorBench, registers_reset_and_hold_their_fields) {
  for (int iteration = 0; iteration < 2; ++iteration) {
    co_await rst.pulse();
    co_await registers.test_reset_values();
    co_await registers.test_access();
    co_await apb.run(generate_address_sweep());
    co_await paint_random_scenes(1);
  }
}

struct EngineBench : ApbBench<SmallEngine> {
  EngineBench() : ApbBench{"noise.hex"} {}

  static constexpr VideoMode mode{{60, 2, 3, 3, Active::low}, {36, 1, 2, 1, Active::high}};
  VideoChecker screen{*this, config, clk, mode, dut, predictor.canvases};

  Task write_random_scenes(int count, std::uint32_t max_idle_cycles) {
    while (count-- > 0) {
      co_await apb.run(generate_random_scene_accesses(config, max_idle_cycles));
      co_await apb.run(generate_collision_reads(config));
    }
  }
};

PLAYTEST(EngineBench, shows_random_scenes) {
  co_await rst.pulse();
  co_await write_random_scenes(setting("scenes", 600), 600);
  co_await screen.video.frames(3);
}

PLAYTEST(EngineBench, accepts_transfers_in_every_phase) {
  co_await rst.pulse();
  co_await write_random_scenes(setting("scenes", 5'000), 2);
}

PLAYTEST(EngineBench, responds_at_every_address) {
  co_await rst.pulse();
  co_await registers.test_reset_values();
  co_await registers.test_access();
  co_await apb.run(generate_address_sweep());
}

PLAYTEST(EngineBench, holds_frame_rate_in_worst_case, .seeds = 1) {
  co_await rst.pulse();
  std::uint64_t expected_cycle = clk.cycle() + (small_frame_cycles / 2) + config.objects + 1;
  co_await apb.run(generate_scene_writes(config, make_worst_case_scene(config)));
  for (int frame = 0; frame < 20; ++frame, expected_cycle += small_frame_cycles) {
    co_await within(1_ms, clk.until(dut.latched_o));
    check_equal(expected_cycle, clk.cycle(), "the cycle of latched_o");
  }
}

// Where possible, each canvas ends one cycle before, at, or one cycle after the start of blanking.
PLAYTEST(EngineBench, swaps_at_the_edge_of_blanking) {
  co_await rst.pulse();
  const std::uint64_t first_blanking = clk.cycle();
  for (int frame = 0; frame < 150; ++frame) {
    co_await within(1_ms, clk.until(dut.latched_o));
    const std::uint64_t next_latch = clk.cycle() + small_frame_cycles;
    const auto to_blanking = static_cast<int>(mode.get_cycles_per_frame() -
                                              ((next_latch - first_blanking) % mode.get_cycles_per_frame()));
    co_await apb.run(generate_scene_writes(
        config, make_scene_with_paint_cycles(config, to_blanking + random.range(-1, 1), random)));
  }
}

PLAYTEST(EngineBench, reset_clears_objects_and_display) {
  co_await rst.pulse();
  const Job write_job = fork(write_random_scenes(100, 600));
  while (!write_job.done()) {
    co_await clk.cycles(random.range(1, 12'000));
    co_await rst.pulse(1);
  }
}

}  // namespace sprites
