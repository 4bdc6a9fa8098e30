// The syntax of a simulated time, which is the runner's too: both are tested against parsing_cases.json.
#pragma once

#include <algorithm>
#include <cctype>
#include <optional>
#include <string>
#include <string_view>

#include "playtest/time.hpp"

namespace playtest::detail {

/// Returns `whole.fraction` times 10^`exponent` picoseconds, with ties rounded to even, or nothing above
/// 2^62.
inline std::optional<Time> scale_decimal(std::string_view whole, std::string fraction, std::size_t exponent) {
  fraction.resize(std::max(fraction.size(), exponent), '0');
  __uint128_t ps = 0;
  for (const char digit : std::string{whole} + fraction.substr(0, exponent)) ps = (ps * 10) + (digit - '0');
  std::string remainder = fraction.substr(exponent);
  remainder.erase(remainder.find_last_not_of('0') + 1);
  if (remainder > "5" || (remainder == "5" && ps % 2 == 1)) ++ps;
  if (ps > __uint128_t{1} << 62) return std::nullopt;
  return Time{static_cast<std::uint64_t>(ps)};
}

/// Parses 1 to 18 digits, an optional fraction and a unit. Ignores letter case, white space and underscores.
inline std::optional<Time> parse_time(std::string text) {
  std::erase_if(text, [](unsigned char c) { return std::isspace(c) != 0 || c == '_'; });
  std::ranges::transform(text, text.begin(), [](unsigned char c) { return std::tolower(c); });
  const std::string number = text.substr(0, text.find_first_not_of("0123456789."));
  const std::string unit = text.substr(number.size());
  const std::string whole = number.substr(0, number.find('.'));
  const std::string fraction = whole == number ? "0" : number.substr(whole.size() + 1);
  if (whole.empty() || whole.size() > 18 || fraction.empty() || fraction.find('.') != std::string::npos) {
    return std::nullopt;
  }
  for (const auto& [name, exponent] :
       {std::pair{"ps", 0U}, {"ns", 3U}, {"us", 6U}, {"\u00b5s", 6U}, {"ms", 9U}, {"s", 12U}}) {
    if (unit == name) return scale_decimal(whole, fraction, exponent);
  }
  return std::nullopt;
}

}  // namespace playtest::detail
