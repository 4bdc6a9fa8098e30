// Line-based reading of assembly programs and meshes.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace transform {

struct TextLine {
  std::string file;
  int number = 0;
  std::string text;

  [[noreturn]] void throw_error(std::string_view cause) const {
    throw std::runtime_error{fmt::format("{}:{}: {}", file, number, cause)};
  }
};

/// Returns the lines of the file at `path`, each truncated at the `comment` character.
inline std::vector<TextLine> read_lines(const std::string& path, char comment) {
  std::ifstream file{path};
  if (!file || std::filesystem::is_directory(path)) throw std::runtime_error{path + ": cannot read the file"};
  std::vector<TextLine> lines;
  for (std::string text; std::getline(file, text);) {
    if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
    text.erase(text.find_last_not_of('\r') + 1);
    TextLine& line = lines.emplace_back(TextLine{path, static_cast<int>(lines.size()) + 1, text});
    if (text.find('\0') != std::string::npos) line.throw_error("this is not UTF-8 text");
    if (text.find('\r') != std::string::npos)
      line.throw_error("lines must end in LF or CRLF, not in CR alone");
    line.text.resize(std::min(text.size(), text.find(comment)));
  }
  return lines;
}

/// Returns the first 40 bytes of `text`, quoted and escaped.
inline std::string quote_excerpt(std::string_view text) { return fmt::format("{:?}", text.substr(0, 40)); }

inline std::string to_lower_case(std::string text) {
  for (char& character : text)
    character = static_cast<char>(std::tolower(static_cast<unsigned char>(character)));
  return text;
}

}  // namespace transform
