// Stimulus for the sound player: sound codes, and ROMs of WAV files with corner-case chunks.
#pragma once

#include <playtest/sequence.hpp>

#include "models/pong/sound.hpp"

namespace pong {

struct SoundRequest {
  int code = 0;
  int gap = 30;  // Game clock cycles until the next request. At least 30; a step takes hundreds.
};

inline playtest::Sequence<SoundRequest> generate_sound_requests(int count, int max_gap) {
  playtest::Random random{"random_posts"};
  while (count-- > 0) co_yield {random.range(0, 7), random.range(30, max_gap)};
}

struct SoundRom {
  std::vector<std::uint8_t> bytes;
  SoundSamples sounds;
};

/// Returns a ROM of random bytes with four short sounds. Each `data` chunk follows `fmt `, `LIST`, and eight
/// chunks of random size whose identifiers differ from `data` in one bit.
inline SoundRom make_random_rom(playtest::Random& random, int min_samples) {
  constexpr std::uint32_t fmt = 0x20746d66, list = 0x5453494c, data = 0x61746164;
  SoundRom rom{std::vector<std::uint8_t>(8192), {}};
  for (auto& byte : rom.bytes) byte = random.pick<std::uint8_t>({0, 0x80, 0xff, random.any<std::uint8_t>()});
  for (int file = 0; file < 4; ++file) {
    auto cursor = rom.bytes.begin() + sound_starts[file] + 12;
    const auto add_chunk = [&](std::uint64_t name, std::uint64_t size) {
      for (int shift = 0; shift < 64; shift += 8) *cursor++ = (size << 32 | name) >> shift & 0xff;
      return std::exchange(cursor, cursor + static_cast<int>(size + (size % 2)));
    };
    const int max_list_size = sound_starts[file + 1] - sound_starts[file] - 200;
    add_chunk(fmt, 16);
    add_chunk(list, random.pick({random.range(0, max_list_size), max_list_size}));
    for (int bit = file; bit < 32; bit += 4) add_chunk(data ^ (1U << bit), random.range(0, 5));
    const int count = random.range(min_samples, 8);
    const auto samples = add_chunk(data, count);
    rom.sounds[file].assign(samples, samples + count);
  }
  return rom;
}

}  // namespace pong
