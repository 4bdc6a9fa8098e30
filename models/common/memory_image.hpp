#pragma once

#include <charconv>
#include <cstdint>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace models {

// Reads a $readmemh file with `//` comments, `_` and `@address`. Skipped addresses hold 0. Throws
// std::runtime_error, with the file and line, on other syntax and on a value that does not fit Word.
template <class Word = uint32_t>
std::vector<Word> read_memory_image(const std::string& path) {
  constexpr uint64_t max_word_count = uint64_t{1} << 28;
  std::ifstream file(path);
  if (!file) throw std::runtime_error(path + ": cannot be read");
  std::vector<Word> words;
  uint64_t address = 0;
  std::string line;
  std::istringstream tokens;
  for (int line_number = 1; std::getline(file, line); ++line_number) {
    tokens.clear();
    tokens.str(line.substr(0, line.find("//")));
    for (std::string token; tokens >> token;) {
      std::erase(token, '_');
      const bool is_address = token.starts_with('@');
      const char* end = token.data() + token.size();
      uint64_t value = 0;
      const auto [parse_end, error] = std::from_chars(token.data() + (is_address ? 1 : 0), end, value, 16);
      if (error != std::errc{} || parse_end != end ||
          (is_address ? value >= max_word_count : value != Word(value))) {
        std::ostringstream message;
        message << path << ':' << line_number << ": '" << token << "' is not a hexadecimal number that fits";
        throw std::runtime_error(message.str());
      }
      if (is_address) {
        address = value;
      } else {
        if (address >= words.size()) words.resize(address + 1);
        words[address++] = Word(value);
      }
    }
  }
  return words;
}

}  // namespace models
