// Classifies an object's position relative to the canvas edges. The benchmark baselines use it too.
#pragma once

#include <cstdint>

namespace sprites {

/// The position along one axis.
enum class ClipClass : std::uint8_t {
  far_before,
  just_before,
  over_start,
  at_start,
  inside,
  at_end,
  over_end,
  just_after,
  far_after,
  over_both,
};

constexpr ClipClass classify_clipping(int start, int size, int canvas_size) {
  const int end = start + size;
  if (end <= 0) return end == 0 ? ClipClass::just_before : ClipClass::far_before;
  if (start >= canvas_size) return start == canvas_size ? ClipClass::just_after : ClipClass::far_after;
  if (start < 0) return end > canvas_size ? ClipClass::over_both : ClipClass::over_start;
  if (end >= canvas_size) return end == canvas_size ? ClipClass::at_end : ClipClass::over_end;
  return start == 0 ? ClipClass::at_start : ClipClass::inside;
}

}  // namespace sprites
