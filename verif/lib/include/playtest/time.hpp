/// @file
/// Simulated time and clock frequencies.
#pragma once

#include <compare>
#include <cstdint>
#include <string>

namespace playtest {

/// A simulated time or duration. Arithmetic is unsigned, and is not checked for overflow.
struct Time {
  /// The value in picoseconds.
  std::uint64_t ps = 0;

  /// Compares two times.
  friend constexpr auto operator<=>(Time, Time) = default;
  /// Returns the sum of `a` and `b`.
  friend constexpr Time operator+(Time a, Time b) { return {a.ps + b.ps}; }
  /// Returns `a` minus `b`, which must not exceed `a`.
  friend constexpr Time operator-(Time a, Time b) { return {a.ps - b.ps}; }
  /// Returns `a` multiplied by `n`.
  friend constexpr Time operator*(Time a, std::uint64_t n) { return {a.ps * n}; }
  /// Returns `a` multiplied by `n`.
  friend constexpr Time operator*(std::uint64_t n, Time a) { return a * n; }
  /// Returns `a` divided by `n`, rounded down to a picosecond.
  friend constexpr Time operator/(Time a, std::uint64_t n) { return {a.ps / n}; }
};

/// A frequency in hertz as an exact fraction, so that `100_MHz / 3` accumulates no rounding error.
struct Frequency {
  /// The numerator; 0 means unspecified.
  std::uint64_t numerator = 0;
  /// The denominator.
  std::uint64_t denominator = 1;

  /// Returns `f` divided by `n`, exactly.
  friend constexpr Frequency operator/(Frequency f, std::uint64_t n) {
    return {f.numerator, f.denominator * n};
  }
};

/// Formats `time` exactly, in the largest unit that fits, such as "4.21 us".
std::string to_string(Time time);

namespace detail {
constexpr std::uint64_t scale_and_round(long double value, long double unit) {
  return static_cast<std::uint64_t>((value * unit) + 0.5L);  // NOLINT(bugprone-incorrect-roundings)
}
}  // namespace detail

/// Literals for `Time` (`_ps`, `_ns`, `_us`, `_ms`, `_s`) and `Frequency` (`_Hz`, `_kHz`, `_MHz`, `_GHz`).
/// All but `_ps` and `_Hz` accept decimals, such as `2.5_ns`.
inline namespace literals {
constexpr Time operator""_ps(unsigned long long n) { return {n}; }
constexpr Time operator""_ns(unsigned long long n) { return {n * 1'000}; }
constexpr Time operator""_us(unsigned long long n) { return {n * 1'000'000}; }
constexpr Time operator""_ms(unsigned long long n) { return {n * 1'000'000'000}; }
constexpr Time operator""_s(unsigned long long n) { return {n * 1'000'000'000'000}; }
constexpr Time operator""_ns(long double n) { return {detail::scale_and_round(n, 1e3L)}; }
constexpr Time operator""_us(long double n) { return {detail::scale_and_round(n, 1e6L)}; }
constexpr Time operator""_ms(long double n) { return {detail::scale_and_round(n, 1e9L)}; }
constexpr Time operator""_s(long double n) { return {detail::scale_and_round(n, 1e12L)}; }

constexpr Frequency operator""_Hz(unsigned long long n) { return {n}; }
constexpr Frequency operator""_kHz(unsigned long long n) { return {n * 1'000}; }
constexpr Frequency operator""_MHz(unsigned long long n) { return {n * 1'000'000}; }
constexpr Frequency operator""_GHz(unsigned long long n) { return {n * 1'000'000'000}; }
constexpr Frequency operator""_kHz(long double n) { return {detail::scale_and_round(n, 1e6L), 1'000}; }
constexpr Frequency operator""_MHz(long double n) { return {detail::scale_and_round(n, 1e9L), 1'000}; }
constexpr Frequency operator""_GHz(long double n) { return {detail::scale_and_round(n, 1e9L)}; }
}  // namespace literals

}  // namespace playtest
