// The assembler's first step: from files to statements, with includes read and macros expanded.
#pragma once

#include "models/transform/text_file.hpp"

namespace transform {

using Tokens = std::vector<std::string>;

struct Statement {
  std::string label;
  std::string name;  // Empty if there is only a label.
  std::vector<Tokens> operands;
  TextLine line;
  std::string callers;  // One line for each enclosing macro call.

  [[noreturn]] void throw_error(const std::string& cause) const { line.throw_error(cause + callers); }
  void expect_operands(std::size_t count) const;
  /// Returns the name in `operand`, or throws if it is not a single name.
  [[nodiscard]] const std::string& parse_name(const Tokens& operand) const;
};

std::vector<Statement> preprocess_file(const std::string& path);

}  // namespace transform
