#include "playtest/image.hpp"

#include <png.h>

#include <algorithm>
#include <bit>
#include <utility>

namespace playtest {
namespace {

constexpr std::size_t history_length = 3;
constexpr std::uint64_t max_pixels = 1 << 26;
constexpr std::uint32_t colour_bits = 0xffffff;
constexpr std::uint32_t highlight = 0xff00ff;
// The order in which the bytes of 0xAARRGGBB lie in memory.
constexpr png_uint_32 word_format =
    std::endian::native == std::endian::little ? PNG_FORMAT_BGRA : PNG_FORMAT_ARGB;

png_image make_png_image() {
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  return png;
}

void validate_dimensions(const Image& image) {
  if (image.width < 1 || image.height < 1 ||
      image.pixels.size() != std::size_t{1} * image.width * image.height) {
    refuse("invalid image: the size is {}x{}, but the pixel count is {}", image.width, image.height,
           image.pixels.size());
  }
}

}  // namespace

Image Image::load(const std::string& path) {
  png_image png = make_png_image();
  if (png_image_begin_read_from_file(&png, path.c_str()) == 0) refuse("{}: {}", path, png.message);
  if (std::uint64_t{png.width} * png.height > max_pixels) {
    png_image_free(&png);
    refuse("{}: the image exceeds the limit of {} pixels", path, max_pixels);
  }
  png.format = word_format;
  png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
  Image image{static_cast<int>(png.width), static_cast<int>(png.height),
              Pixels(std::size_t{png.width} * png.height)};
  if (png_image_finish_read(&png, nullptr, image.pixels.data(), 0, nullptr) == 0) {
    refuse("{}: {}", path, png.message);
  }
  for (std::uint32_t& pixel : image.pixels) pixel = pixel > colour_bits ? pixel & colour_bits : 0;
  return image;
}

void Image::save(const std::string& path) const {
  validate_dimensions(*this);
  std::vector<std::uint8_t> bytes;
  bytes.reserve(3 * pixels.size());
  for (const std::uint32_t pixel : pixels) {
    for (const int shift : {16, 8, 0}) bytes.push_back(pixel >> shift);
  }
  png_image png = make_png_image();
  png.width = width;
  png.height = height;
  png.format = PNG_FORMAT_RGB;
  if (png_image_write_to_file(&png, path.c_str(), 0, bytes.data(), 0, nullptr) == 0) {
    refuse("{}: {}", path, png.message);
  }
}

Image Image::reduced(int factor) const {
  validate_dimensions(*this);
  if (factor < 1 || factor > std::min(width, height)) {
    refuse("cannot reduce a {}x{} image by a factor of {}", width, height, factor);
  }
  const int area = factor * factor;
  Image scaled_image{width / factor, height / factor, {}};
  for (int y = 0; y < scaled_image.height; ++y) {
    for (int x = 0; x < scaled_image.width; ++x) {
      std::uint32_t& pixel = scaled_image.pixels.emplace_back();
      for (const int shift : {16, 8, 0}) {
        std::uint64_t sum = area / 2;
        for (int i = 0; i < area; ++i) {
          sum += at((x * factor) + (i % factor), (y * factor) + (i / factor)) >> shift & 0xff;
        }
        pixel |= sum / area << shift;
      }
    }
  }
  return scaled_image;
}

std::string to_string(const Image& image) {
  std::uint64_t hash = 0;
  for (const std::uint32_t pixel : image.pixels) hash = detail::mix_bits(hash + pixel + 1);
  return fmt::format("{}x{} picture {:08x}", image.width, image.height, hash >> 32);
}

ImageScoreboard::ImageScoreboard(Component& parent, std::string name, AnalysisPort<Image>& actual,
                                 SourceLocation location)
    : ResettableScoreboard{parent, std::move(name), location} {
  actual.connect([this](const Image& image) { observe(image); });
}

ImageScoreboard::ImageScoreboard(Component& parent, std::string name, std::function<Pixels()> model,
                                 AnalysisPort<Image>& actual, SourceLocation location)
    : ResettableScoreboard{parent, std::move(name), location} {
  actual.connect([this, model = std::move(model)](const Image& image) {
    expect(model());
    observe(image);
  });
}

void ImageScoreboard::expect(Pixels pixels) {
  record_callback_clock();
  if (expected_.empty()) waiting_since_ = now();
  expected_.push_back(std::move(pixels));
}

void ImageScoreboard::reset_phase() {
  // Allows for synchronization, blanking and a pixel clock enable.
  constexpr std::uint64_t timeout_cycles_per_pixel = 16;
  if (expected_.empty()) return;
  check_not_overdue(waiting_since_, {{"picture", std::to_string(match_count_)}},
                    timeout_cycles_per_pixel * expected_.front().size());
  expected_.clear();
}

void ImageScoreboard::observe(const Image& actual) {
  record_observed_clock();
  waiting_since_ = now();
  validate_dimensions(actual);
  if (expected_.empty()) {
    save(actual, "actual");
    fail({"picture {} came, but none was expected", get_location()}, match_count_);
  }
  Image expected{actual.width, actual.height, std::move(expected_.front())};
  expected_.pop_front();
  if (expected.pixels.size() != actual.pixels.size()) {
    fail({"picture {} is {}x{}, but {} pixels were expected", get_location()}, match_count_, actual.width,
         actual.height, expected.pixels.size());
  }
  if (expected.pixels != actual.pixels) report_mismatch(expected, actual);
  ++detail::scheduler_state.check_count;
  ++match_count_;
  if (previous_frames_.size() == history_length) previous_frames_.pop_back();
  previous_frames_.push_front(std::move(expected));
}

void ImageScoreboard::check_phase() {
  if (!expected_.empty()) fail({"picture {} was expected, but never came", get_location()}, match_count_);
}

void ImageScoreboard::report_mismatch(const Image& expected, const Image& actual) const {
  Image difference{actual.width, actual.height, {}};
  int count = 0;
  int first_x = 0;
  int left = actual.width;
  int right = 0;
  int top = actual.height;
  int bottom = 0;
  for (int y = 0; y < actual.height; ++y) {
    for (int x = 0; x < actual.width; ++x) {
      const bool differs = expected.at(x, y) != actual.at(x, y);
      difference.pixels.push_back(differs ? highlight : actual.at(x, y) >> 2 & 0x3f3f3f);
      if (!differs) continue;
      if (count++ == 0) first_x = x;
      left = std::min(left, x);
      right = std::max(right, x);
      top = std::min(top, y);
      bottom = y;
    }
  }
  save(expected, "expected");
  save(actual, "actual");
  save(difference, "difference");
  for (int age = 0; const Image& image : previous_frames_) save(image, fmt::format("before-{}", ++age));
  fail({"picture {} differs in {} pixels\n"
        "  first   ({}, {})   expected #{:06x}   got #{:06x}\n"
        "  within  ({}, {}) to ({}, {})\n"
        "  see     {}/difference.png",
        get_location()},
       match_count_, count, first_x, top, expected.at(first_x, top), actual.at(first_x, top), left, top,
       right, bottom, path());
}

void ImageScoreboard::save(const Image& image, std::string_view name) const {
  image.save(output_file(fmt::format("{}/{}.png", path(), name)));
}

}  // namespace playtest
