/// @file
/// Bit vectors wider than 64 bits.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>

namespace playtest {

namespace detail {

constexpr std::uint64_t make_low_mask(int count) { return count >= 64 ? ~0ULL : (1ULL << count) - 1; }

/// Returns `count` bits (at most 64) from bit `lsb` of an array of little-endian 32-bit words.
constexpr std::uint64_t read_bits(const std::uint32_t* words, int lsb, int count) {
  std::uint64_t value = words[lsb / 32] >> (lsb % 32);
  for (int bits_read = 32 - (lsb % 32); bits_read < count; bits_read += 32) {
    value |= std::uint64_t{words[(lsb + bits_read) / 32]} << bits_read;
  }
  return value & make_low_mask(count);
}

constexpr void write_bits(std::uint32_t* words, int lsb, int count, std::uint64_t value) {
  while (count > 0) {
    const int shift = lsb % 32;
    const int chunk_width = count < 32 - shift ? count : 32 - shift;
    const auto mask = static_cast<std::uint32_t>(make_low_mask(chunk_width) << shift);
    words[lsb / 32] = (words[lsb / 32] & ~mask) | (static_cast<std::uint32_t>(value << shift) & mask);
    value >>= chunk_width;
    lsb += chunk_width;
    count -= chunk_width;
  }
}

std::string format_hex(std::span<const std::uint32_t> words, int width);
[[noreturn]] void report_invalid_slice(int lsb, int count, int width, std::uint64_t value);

}  // namespace detail

/// An unsigned vector of `Width` bits. A slice outside the vector, or a value too wide for its slice, ends
/// the run as `error`.
template <int Width>
class Bits {
 public:
  /// The number of bits.
  static constexpr int width = Width;

  /// Sets all bits to zero.
  constexpr Bits() = default;
  /// Zero-extends `value`, which must fit in `Width` bits.
  constexpr explicit Bits(std::uint64_t value) { set(0, Width < 64 ? Width : 64, value); }

  /// Returns `count` bits (1 to 64), starting at bit `lsb`.
  [[nodiscard]] constexpr std::uint64_t get(int lsb, int count) const {
    check_slice(lsb, count, 0);
    return detail::read_bits(words_.data(), lsb, count);
  }
  /// Replaces `count` bits (1 to 64), starting at bit `lsb`, with `value`. Returns `*this` for chaining.
  constexpr Bits& set(int lsb, int count, std::uint64_t value) {
    check_slice(lsb, count, value);
    detail::write_bits(words_.data(), lsb, count, value);
    return *this;
  }
  /// Returns the bit at index `bit`.
  constexpr bool operator[](int bit) const { return get(bit, 1) != 0; }

  /// Compares all bits.
  friend constexpr bool operator==(const Bits&, const Bits&) = default;
  /// Formats `bits` in hexadecimal, with an underscore between 32-bit words.
  friend std::string to_string(const Bits& bits) { return detail::format_hex(bits.words_, Width); }

 private:
  static constexpr void check_slice(int lsb, int count, std::uint64_t value) {
    if (lsb < 0 || count < 1 || count > 64 || lsb + count > Width || value > detail::make_low_mask(count)) {
      detail::report_invalid_slice(lsb, count, Width, value);
    }
  }

  std::array<std::uint32_t, (Width + 31) / 32> words_{};
};

namespace detail {
template <class T>
inline constexpr bool is_bits = false;
template <int Width>
inline constexpr bool is_bits<Bits<Width>> = true;
}  // namespace detail

}  // namespace playtest
