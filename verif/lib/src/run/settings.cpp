// Reads settings from `--set`, or else from the test's options.
#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <sstream>

#include "run/run_state.hpp"
#include "run/time_parser.hpp"

namespace playtest::detail {

namespace {

std::optional<std::string> find_setting(std::string_view name) {
  RunState& run = get_active_run();
  const std::string key{name};
  run.result.settings_read.insert(key);
  if (const auto found = run.request.settings.find(key); found != run.request.settings.end()) {
    return found->second;
  }
  std::istringstream test_settings{run.test.options.settings};
  for (std::string token; test_settings >> token;) {
    if (token.starts_with(key + "=")) return token.substr(key.size() + 1);
  }
  return std::nullopt;
}

/// Returns `text` in lower case, without spaces or digit separators.
std::string normalize_text(std::string text) {
  std::erase_if(text,
                [](char character) { return character == ' ' || character == '_' || character == '\''; });
  std::ranges::transform(text, text.begin(), [](unsigned char character) { return std::tolower(character); });
  return text;
}

template <class Number, class... Base>
bool parse_number(std::string_view text, Number& number, Base... base) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base...);
  return error == std::errc{} && end == text.end();
}

[[noreturn]] void report_invalid_setting(std::string_view name, std::string_view text,
                                         std::string_view expected) {
  refuse({"the setting {} is '{}', which is not {}", get_active_run().test.location}, name, text, expected);
}

}  // namespace

void read_setting(std::string_view name, std::int64_t& value, std::int64_t minimum, std::int64_t maximum) {
  const auto text = find_setting(name);
  if (!text) return;
  const std::string digits = normalize_text(*text);
  const bool parsed =
      digits.starts_with("0x") ? parse_number(digits.substr(2), value, 16) : parse_number(digits, value);
  if (!parsed || value < minimum || value > maximum) {
    report_invalid_setting(name, *text, fmt::format("an integer from {} to {}", minimum, maximum));
  }
}

void read_setting(std::string_view name, bool& value) {
  const auto text = find_setting(name);
  if (!text) return;
  const std::string token = normalize_text(*text);
  value = token == "1" || token == "true" || token == "yes" || token == "on";
  if (!value && token != "0" && token != "false" && token != "no" && token != "off") {
    report_invalid_setting(name, *text, "true or false");
  }
}

void read_setting(std::string_view name, double& value) {
  const auto text = find_setting(name);
  if (text && !(parse_number(normalize_text(*text), value) && std::isfinite(value)))
    report_invalid_setting(name, *text, "a number");
}

void read_setting(std::string_view name, std::string& value) { value = find_setting(name).value_or(value); }

void read_setting(std::string_view name, Time& value) {
  const auto text = find_setting(name);
  if (!text) return;
  const std::optional<Time> time = parse_time(*text);
  if (!time) report_invalid_setting(name, *text, "a time like 2.5ms");
  value = *time;
}

}  // namespace playtest::detail
