#include <gtest/gtest.h>

#include "models/common/lfsr.hpp"
#include "models/common/memory_image.hpp"

namespace {

TEST(Lfsr, MatchesKnownValuesAndHasFullPeriod) {
  models::Lfsr lfsr;
  for (const uint32_t draw : {5, 17, 85, 257, 1287}) EXPECT_EQ(lfsr.draw(), draw);
  int period = 6;
  while (lfsr.draw() != 1) ++period;
  EXPECT_EQ(period, 2047);
}

TEST(Lfsr, LoadsZeroSeedAsOne) {
  models::Lfsr lfsr;
  lfsr.seed(2048);
  EXPECT_EQ(lfsr.draw(), 5);
}

std::vector<uint8_t> read_image_text(const std::string& text) {
  const std::string path = testing::TempDir() + "image-" + std::to_string(getpid()) + ".hex";
  const std::unique_ptr<const char, int (*)(const char*)> file_remover{path.c_str(), std::remove};
  std::ofstream(path) << text;
  return models::read_memory_image<uint8_t>(path);
}

TEST(MemoryImage, ReadsCommentsAddressesAndAnyLineEnd) {
  EXPECT_EQ(read_image_text("// 3 words\r\n1 f_F\r\n\r\n@3 0a // last"),
            (std::vector<uint8_t>{1, 255, 0, 10}));
}

TEST(MemoryImage, RejectsInvalidWords) {
  for (const char* text : {"100", "1x", "@", "@ffffffff 1"})
    EXPECT_THROW(read_image_text(text), std::runtime_error);
  EXPECT_THROW(models::read_memory_image("missing.hex"), std::runtime_error);
}

}  // namespace
