// Monitors the engine's APB port, latched_o and painted_o. Checks each response and each frame's paint time,
// and predicts each canvas.
#pragma once

#include "agents/apb.hpp"
#include "coverage/sprites/engine_coverage.hpp"

namespace sprites {

class EnginePredictor : public playtest::Component {
 public:
  EnginePredictor(Component& parent, const EngineConfig& config, ImageRom rom, playtest::Clock& clock,
                  playtest::AnalysisPort<playtest::ApbTransfer>& transfers, playtest::BitPortRef latched,
                  playtest::BitPortRef painted)
      : Component{parent, "predictor"},
        rom_{std::move(rom)},
        clock_{clock},
        painted_{painted},
        file_{config} {
    transfers.connect([this](const playtest::ApbTransfer& transfer) { check_transfer(transfer); });
    clock.each_edge(&was_painted_, [this] { check_paint_cycles(); });
    clock.each_edge(latched, [this] { latch_scene(); });
    clock.each_edge(painted, [this] { predict_canvas(); });
  }

  void reset_phase() override {
    file_ = {file_.config};
    latched_.reset();
    has_completed_transfer_ = was_painted_ = false;
  }

  /// Publishes each predicted canvas at its last pixel.
  playtest::AnalysisPort<Canvas> canvases{*this, "canvases"};

 private:
  void check_transfer(const playtest::ApbTransfer& transfer) {
    const std::optional<std::uint32_t> word = file_.read(transfer.address);
    check(transfer.error == !word, "PSLVERR is {:d} at {:#x}", transfer.error, transfer.address);
    if (transfer.write) {
      file_.write(transfer.address, transfer.data);
    } else {
      check(transfer.data == word.value_or(0), "PRDATA mismatch\n  at {:#x}   expected {:#x}   got {:#x}",
            transfer.address, word.value_or(0), transfer.data);
    }
    const bool follows_latch = latched_ && clock_.cycle() == latched_at_ + 1;
    const int max_wait_cycles = follows_latch || !has_completed_transfer_ ? 1 + file_.config.objects : 1;
    check(transfer.waits >= 1 && std::cmp_less_equal(transfer.waits, max_wait_cycles),
          "an APB transfer has {} wait states, expected 1 to {}", transfer.waits, max_wait_cycles);
    has_completed_transfer_ = true;

    AccessPhase phase = latched_ ? AccessPhase::in_painting : AccessPhase::idle;
    if (follows_latch && transfer.waits > 1) phase = AccessPhase::stalled_by_latch;
    if (painted_) phase = AccessPhase::with_last_pixel;
    access_coverage_.sample({decode_address(file_.config, transfer.address), transfer.write, phase});
  }

  void latch_scene() {
    check(!latched_, "latched_o pulsed again before painted_o");
    latched_ = file_.scene;
    latched_at_ = clock_.cycle();
  }

  void predict_canvas() {
    check(latched_.has_value(), "painted_o pulsed without a preceding latched_o");
    const Canvas canvas = compose_canvas(file_.config, rom_, *std::exchange(latched_, {}));
    file_.collisions = canvas.collisions;
    canvases.write(canvas);
    expected_end_cycle_ = latched_at_ + compute_paint_cycles(file_.config, canvas.scene);
    was_painted_ = true;
  }

  // Runs one cycle late, so that a pixel mismatch, which is more informative, is reported first.
  void check_paint_cycles() {
    was_painted_ = false;
    check_equal(expected_end_cycle_, clock_.cycle() - 1, "the cycle of painted_o");
  }

  ImageRom rom_;
  const playtest::Clock& clock_;
  playtest::BitPortRef painted_;
  RegisterFile file_;
  std::optional<SpriteScene> latched_;
  std::uint64_t latched_at_ = 0;
  std::uint64_t expected_end_cycle_ = 0;
  bool was_painted_ = false;
  bool has_completed_transfer_ = false;  // Since reset, which is followed by a clearing sweep.
  AccessCoverage access_coverage_{*this};
  ObjectCoverage object_coverage_{*this, file_.config, canvases};
  CanvasCoverage canvas_coverage_{*this, canvases};
};

}  // namespace sprites
