/// @file
/// RGB images, PNG files, and a pixel-accurate image scoreboard.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "playtest/scoreboard.hpp"

namespace playtest {

/// Pixels as 0xRRGGBB, in row-major order. Reference models return frames in this form.
using Pixels = std::vector<std::uint32_t>;

/// An RGB image. `pixels` must hold `width * height` entries.
struct Image {
  /// The number of columns.
  int width = 0;
  /// The number of rows.
  int height = 0;
  /// The pixels, from the top left.
  Pixels pixels;

  /// Reads a PNG file of at most 2^26 pixels; any other file is an `error`. Fully transparent pixels are
  /// black.
  static Image load(const std::string& path);
  /// Writes a PNG file to `path`. A write failure is an `error`.
  void save(const std::string& path) const;
  /// Returns the image downscaled by averaging squares of `factor` by `factor` pixels. `factor` is from 1 to
  /// the shorter side.
  [[nodiscard]] Image reduced(int factor) const;
  /// Returns the pixel in column `x` of row `y`, with no bounds check.
  [[nodiscard]] std::uint32_t at(int x, int y) const { return pixels[(std::size_t{1} * y * width) + x]; }

  /// Compares the dimensions and all pixels.
  bool operator==(const Image&) const = default;
};

/// Returns the dimensions and a hash of the pixels, such as "640x480 picture 5f0c12aa".
std::string to_string(const Image& image);

/// Compares images in order; each match counts as one check. A mismatch saves `expected.png`, `actual.png`,
/// `difference.png` and `before-1.png` to `before-3.png` in a directory named after the component.
class ImageScoreboard : public ResettableScoreboard {
 public:
  /// Creates an unconnected scoreboard. Call `expect` and `observe` to supply images.
  using ResettableScoreboard::ResettableScoreboard;
  /// Observes the images of `actual`. Call `expect` before each one arrives.
  ImageScoreboard(Component& parent, std::string name, AnalysisPort<Image>& actual,
                  SourceLocation location = SourceLocation::current());
  /// Observes the images of `actual`, and calls `model()` for the expected pixels as each one arrives.
  ImageScoreboard(Component& parent, std::string name, std::function<Pixels()> model,
                  AnalysisPort<Image>& actual, SourceLocation location = SourceLocation::current());

  /// Appends an image to the expected queue.
  void expect(Pixels pixels);
  /// Compares `actual` with the oldest expected image. Fails if the queue is empty.
  void observe(const Image& actual);
  /// Returns the number of images that have matched.
  [[nodiscard]] std::uint64_t get_match_count() const { return match_count_; }

  /// Returns the number of expected images that have not been observed.
  [[nodiscard]] std::size_t outstanding() const override { return expected_.size(); }
  /// Discards the expected images. Fails if the oldest has waited for longer than both the drain timeout and
  /// 16 cycles of the slowest clock per pixel.
  void reset_phase() override;
  /// Fails if an expected image was not observed.
  void check_phase() override;

 private:
  [[noreturn]] void report_mismatch(const Image& expected, const Image& actual) const;
  void save(const Image& image, std::string_view name) const;

  std::deque<Pixels> expected_;
  // When the oldest expected image became the oldest.
  Time waiting_since_;
  // The last matched frames, newest first.
  std::deque<Image> previous_frames_;
  std::uint64_t match_count_ = 0;
};

}  // namespace playtest
