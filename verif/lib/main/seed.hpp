// The syntax of `--seed`, which is the same as the runner's: both are tested against
// tests/parsing_cases.json.
#pragma once

#include <fmt/format.h>

#include <charconv>
#include <cstdint>
#include <stdexcept>
#include <string_view>

namespace playtest::detail {

/// Parses decimal digits, or hexadecimal digits after `0x` or `0X`. Leading zeros never select octal.
/// Throws `std::invalid_argument` for any other text, or a value above 2^64 - 1.
inline std::uint64_t parse_seed(std::string_view text) {
  const bool is_hexadecimal = text.starts_with("0x") || text.starts_with("0X");
  const std::string_view digits = text.substr(is_hexadecimal ? 2 : 0);
  std::uint64_t seed = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), seed, is_hexadecimal ? 16 : 10);
  if (error != std::errc{} || end != digits.end()) {
    throw std::invalid_argument{
        fmt::format("--seed must be a decimal or 0x hexadecimal integer from 0 to 2^64 - 1, got '{}'", text)};
  }
  return seed;
}

}  // namespace playtest::detail
