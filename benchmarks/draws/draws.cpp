// Randomizes bus bursts with four fields and three constraints, and checks each one.
#include <playtest/constraints.hpp>
#include <playtest/playtest.hpp>

using namespace playtest;

namespace {

enum class BurstKind : std::uint8_t { fixed, increment, wrap };

struct BurstRequest {
  BurstKind kind;
  int offset;
  int beats;
  int last_strobed;
};

struct NoDesign : Component {};

}  // namespace

PLAYTEST(NoDesign, bursts) {
  Constrained<BurstRequest> bursts{"bursts"};
  const Sum kind = bursts.field(&BurstRequest::kind, BurstKind::fixed, BurstKind::wrap);
  const Sum offset = bursts.field(&BurstRequest::offset, 0, 4095, /*step=*/4);
  const Sum beats = bursts.field(&BurstRequest::beats, {{1, 1, 1}, {2, 256, 5}});
  const Sum last_strobed = bursts.field(&BurstRequest::last_strobed, 0, 255);
  bursts.require("stays in its page", offset + 4 * beats <= 4096);
  bursts.require("wraps are short", kind == BurstKind::wrap, beats <= 16);
  bursts.require("strobes its own beats", last_strobed < beats);
  for (int remaining = setting("draws", 1); remaining > 0; --remaining) {
    const BurstRequest burst = bursts.draw();
    check(burst.offset + (4 * burst.beats) <= 4096 && (burst.kind != BurstKind::wrap || burst.beats <= 16) &&
              burst.last_strobed < burst.beats,
          "{} violates a constraint", burst);
  }
  co_return;
}
