// Random scenes through the sprite compositor, with APB traffic while it paints.
#include "benchmarks/harness.hpp"

#include <Vdut.h>

#include <deque>

#include "models/common/memory_image.hpp"
#include "models/sprites/clipping.hpp"
#include "models/sprites/compositor.hpp"
#include "sequences/sprites/scene_sequences.hpp"

using namespace sprites;

namespace {

constexpr EngineConfig config{};

struct QueuedTransfer {
  bool write;
  std::uint32_t address;
  std::uint32_t data = 0;
  int idle = 0;
};

class CompositorHarness {
 public:
  explicit CompositorHarness(harness::Run& run) : run_{run} {
    dut_.rst_ni = dut_.psel_i = dut_.penable_i = dut_.start_i = 0;
    for (int i = 0; i < 4; ++i) settle_inputs(), raise_clock();
    dut_.rst_ni = 1;
  }

  void paint_scene() {
    SceneGenerator<harness::Run> generator{config, run_};
    const RegisterFile requested{config, generator.generate_scene()};
    for (const std::uint32_t address : get_scene_addresses(config))
      queue_.push_back({true, address, *requested.read(address)});
    for (int i = 0; i < 8; ++i) {
      queue_.push_back({generator.draw_one_in(2), generator.generate_address(),
                        static_cast<std::uint32_t>(run_.random()), run_.range(0, 7'000)});
    }
    const std::uint64_t start = run_.cycles + config.objects + run_.range(0, 300);
    for (painted_ = false; !painted_ || !queue_.empty(); run_cycle()) {
      dut_.start_i = run_.cycles == start;
      if (run_.cycles > start + 600'000)
        run_.report_failure("timeout: painted_o did not pulse within 600000 cycles");
    }
    for (int n = 0; n < config.objects; ++n)
      queue_.push_back({false, get_address(RegisterKind::collisions, n)});
    while (!queue_.empty()) run_cycle();
  }

  int report_results() {
    dut_.final();
    return run_.report_results(bins_);
  }

 private:
  void settle_inputs() {
    dut_.clk_i = 0;
    dut_.eval();
  }
  void raise_clock() {
    dut_.clk_i = 1;
    dut_.eval();
    ++run_.cycles;
  }

  void run_cycle() {
    if (!dut_.psel_i && !queue_.empty() && queue_.front().idle-- == 0) {
      dut_.psel_i = 1;
      dut_.pwrite_i = queue_.front().write;
      dut_.paddr_i = queue_.front().address;
      dut_.pwdata_i = queue_.front().data;
    }
    settle_inputs();
    const bool transfer_ends = dut_.penable_i && dut_.pready_o;
    painted_ |= dut_.painted_o != 0;
    if constexpr (harness::checking) {
      if (transfer_ends) check_transfer(queue_.front());
      if (dut_.latched_o) latched_ = file_.scene, latched_at_ = run_.cycles;
      if (dut_.pixel_valid_o) colours_.push_back(dut_.pixel_o);
      if (dut_.painted_o) check_canvas();
    }
    raise_clock();
    if (transfer_ends) queue_.pop_front(), dut_.psel_i = 0;
    dut_.penable_i = dut_.psel_i;
  }

  void check_transfer(const QueuedTransfer& transfer) {
    const std::optional<std::uint32_t> word = file_.read(transfer.address);
    if ((dut_.pslverr_o != 0) == word.has_value()) run_.report_failure("PSLVERR mismatch");
    if (!transfer.write && dut_.prdata_o != word.value_or(0)) run_.report_failure("PRDATA mismatch");
    if (transfer.write) file_.write(transfer.address, transfer.data);
    ++bins_[100 + (2 * static_cast<int>(decode_address(config, transfer.address))) + transfer.write];
  }

  void check_canvas() {
    const Canvas canvas = compose_canvas(config, rom_, latched_);
    if (canvas.colours != colours_) run_.report_failure("canvas pixel mismatch");
    if (run_.cycles != latched_at_ + compute_paint_cycles(config, latched_))
      run_.report_failure("paint cycle count mismatch");
    colours_.clear();
    file_.collisions = canvas.collisions;
    for (const auto& [index, left, top, object] : position_objects(latched_)) {
      ++bins_[(10 * static_cast<int>(classify_clipping(left, object.width, config.width))) +
              static_cast<int>(classify_clipping(top, object.height, config.height))];
      ++bins_[114 + object.layer];
    }
    ++bins_[122 + canvas.has_layer_tie + (2 * canvas.has_hidden_collision) +
            (4 * canvas.has_transparent_overlap) + (8 * canvas.has_background)];
  }

  harness::Run& run_;
  Vdut dut_{&run_.context};
  ImageRom rom_ = models::read_memory_image("art.hex");
  RegisterFile file_{config};
  std::deque<QueuedTransfer> queue_;
  SpriteScene latched_;
  std::uint64_t latched_at_ = 0;
  bool painted_ = false;
  std::vector<std::uint32_t> colours_;
  std::array<std::uint64_t, 138> bins_{};
};

}  // namespace

int main(int argc, char** argv) {
  harness::Run run{argc, argv};
  CompositorHarness bench{run};
  for (std::int64_t scene = 0; scene < run.size; ++scene) bench.paint_scene();
  return bench.report_results();
}
