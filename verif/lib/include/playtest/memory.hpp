/// @file
/// A sparse, byte-addressed memory model with 64-bit addresses.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>

#include "playtest/component.hpp"

namespace playtest {

/// The result of reading a byte that was never written.
enum class Unwritten : std::uint8_t {
  /// The test fails.
  fails,
  /// The byte is 0.
  zero,
  /// The byte is random, and depends only on the memory's random stream and the address.
  random,
};

/// A sparse memory model, for a bus responder or as a reference. Words are little-endian unsigned integers,
/// and need no alignment. A reset preserves the contents.
class Memory : public Component {
 public:
  /// Creates an empty memory. `unwritten` selects the result of reading an unwritten byte.
  Memory(Component& parent, std::string name, Unwritten unwritten = Unwritten::fails,
         SourceLocation location = SourceLocation::current())
      : Component{parent, std::move(name), location}, unwritten_{unwritten} {}

  /// Writes `word` at the byte address `address`. Bit n of `strobes` enables byte n.
  template <std::unsigned_integral Word>
  void write(std::uint64_t address, Word word, unsigned strobes = ~0U) {
    write_word(address, word, strobes & ((1U << sizeof word) - 1));
  }
  /// Writes `bytes` to consecutive addresses, starting at `address`.
  void write_bytes(std::uint64_t address, std::span<const std::uint8_t> bytes);
  /// Writes `words` to consecutive addresses, starting at `address`.
  template <detail::Range Words>
  void load(std::uint64_t address, const Words& words) {
    for (const auto word : words) write(std::exchange(address, address + sizeof word), word);
  }

  /// Loads each PT_LOAD segment of the little-endian ELF file `path` at its physical address, and returns the
  /// entry point. A malformed file is an `error`.
  std::uint64_t load_elf(const std::string& path, SourceLocation location = SourceLocation::current());
  /// Loads the `$readmemh` file `path`, whose words have `word_size` bytes (1 to 8). Word n is at the address
  /// `base + n * word_size`. A malformed file is an `error`.
  void load_hex(const std::string& path, std::uint64_t base = 0, std::size_t word_size = 4,
                SourceLocation location = SourceLocation::current());

  /// Returns the word at the byte address `address`.
  template <std::unsigned_integral Word = std::uint32_t>
  [[nodiscard]] Word read(std::uint64_t address, SourceLocation location = SourceLocation::current()) const {
    Word word = 0;
    read_bytes(address, {reinterpret_cast<std::uint8_t*>(&word), sizeof word}, location);
    return word;
  }
  /// Fills `bytes` from consecutive addresses, starting at `address`.
  void read_bytes(std::uint64_t address, std::span<std::uint8_t> bytes,
                  SourceLocation location = SourceLocation::current()) const;
  /// Counts one check, and fails unless the word at `address` equals `actual`.
  template <std::unsigned_integral Word>
  void compare(std::uint64_t address, Word actual,
               SourceLocation location = SourceLocation::current()) const {
    const Word expected = read<Word>(address, location);
    check(expected == actual, {"the word at {:#x} differs\n  expected {:#x}   got {:#x}", location}, address,
          expected, actual);
  }
  /// Counts one check for each byte, and fails unless the memory holds `expected` from `address`.
  void expect_bytes(std::uint64_t address, std::span<const std::uint8_t> expected,
                    SourceLocation location = SourceLocation::current()) const;

  /// Returns whether the byte at `address` has been written.
  [[nodiscard]] bool is_written(std::uint64_t address) const;
  /// Marks all bytes as unwritten.
  void clear() { pages_.clear(); }

 private:
  static constexpr std::size_t page_size = 256;
  struct Page {
    std::array<std::uint8_t, page_size> bytes;
    // 1 for each written byte, and 0 otherwise.
    std::array<std::uint8_t, page_size> written;
  };

  void write_word(std::uint64_t address, std::uint64_t word, unsigned strobes);
  [[nodiscard]] std::uint8_t read_unwritten_byte(std::uint64_t address, SourceLocation location) const;

  Unwritten unwritten_;
  std::unordered_map<std::uint64_t, Page> pages_;
};

}  // namespace playtest
