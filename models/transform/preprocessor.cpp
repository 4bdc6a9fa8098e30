#include "models/transform/preprocessor.hpp"

#include <map>
#include <set>

namespace transform {

namespace {

constexpr int max_macro_depth = 32;
constexpr int max_statements = 100'000;

bool is_token_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '.';
}
bool is_name(const std::string& token) {
  return std::isalpha(static_cast<unsigned char>(token[0])) != 0 || token[0] == '_';
}

Tokens split_tokens(const std::string& text) {
  Tokens tokens;
  for (auto character = text.begin(); character != text.end();) {
    const auto end = is_token_character(*character)
                         ? std::find_if_not(character, text.end(), is_token_character)
                         : character + 1;
    if (std::isspace(static_cast<unsigned char>(*character)) == 0) tokens.emplace_back(character, end);
    character = end;
  }
  return tokens;
}

/// Fills in the label, the name and the operands.
void parse_statement(Statement& statement, const Tokens& tokens) {
  auto token = tokens.begin();
  if (tokens.size() >= 2 && tokens[1] == ":") {
    statement.label = statement.parse_name({tokens[0]});
    token += 2;
  }
  if (token != tokens.end()) statement.name = to_lower_case(*token++);
  if (token != tokens.end()) statement.operands.emplace_back();
  for (; token != tokens.end(); ++token) {
    *token == "," ? void(statement.operands.emplace_back()) : statement.operands.back().push_back(*token);
  }
  if (std::ranges::any_of(statement.operands, &Tokens::empty)) statement.throw_error("an operand is missing");
}

class Preprocessor {
 public:
  /// A file is read once, however often it is included.
  void read_file(const std::filesystem::path& path) {
    if (!files_.insert(std::filesystem::weakly_canonical(path)).second) return;
    const std::vector<TextLine> lines = read_lines(path, ';');
    for (auto line = lines.begin(); line != lines.end(); ++line) {
      const Tokens tokens = split_tokens(line->text);
      const std::string first = tokens.empty() ? "" : to_lower_case(tokens[0]);
      if (first == ".include") {
        include_file(*line);
      } else if (first == ".macro") {
        const auto end = std::find_if(line + 1, lines.end(), [](const TextLine& other) {
          const Tokens other_tokens = split_tokens(to_lower_case(other.text));
          return other_tokens == Tokens{".end"} || (!other_tokens.empty() && other_tokens[0] == ".macro");
        });
        if (end == lines.end() || split_tokens(end->text).size() != 1)
          line->throw_error("this macro has no .end");
        define_macro(*line, {tokens.begin() + 1, tokens.end()}, {line + 1, end});
        line = end;
      } else {
        expand_statement({.line = *line}, tokens, 0);
      }
    }
  }

  std::vector<Statement> statements;

 private:
  struct Macro {
    Tokens parameters;
    std::vector<TextLine> body;
  };

  void include_file(const TextLine& line) {
    std::string name = line.text.substr(line.text.find('.') + std::string_view{".include"}.size());
    name.erase(0, name.find_first_not_of(" \t\""));
    name.erase(name.find_last_not_of(" \t\"") + 1);
    const std::filesystem::path path = std::filesystem::path{line.file}.parent_path() / name;
    if (!std::filesystem::is_regular_file(path)) line.throw_error("there is no file " + quote_excerpt(name));
    read_file(path);
  }

  void define_macro(const TextLine& line, const Tokens& heading, std::vector<TextLine> body) {
    Statement statement{.line = line};
    parse_statement(statement, heading);
    if (statement.name.empty()) line.throw_error("a macro needs a name");
    Macro macro{.body = std::move(body)};
    for (const Tokens& operand : statement.operands)
      macro.parameters.push_back(statement.parse_name(operand));
    if (!macros_.emplace(statement.name, std::move(macro)).second) {
      line.throw_error("there is already a macro " + quote_excerpt(statement.name));
    }
  }

  void expand_statement(Statement statement, const Tokens& tokens, int depth) {
    if (++expanded_ > max_statements || tokens.size() > max_statements) {
      statement.line.throw_error(
          fmt::format("the program expands to more than {} lines or tokens", max_statements));
    }
    if (tokens.empty()) return;
    parse_statement(statement, tokens);
    const auto found = macros_.find(statement.name);
    if (found == macros_.end()) return statements.push_back(std::move(statement));

    const Macro& macro = found->second;
    statement.expect_operands(macro.parameters.size());
    if (depth == max_macro_depth) statement.line.throw_error(fmt::format("macros nest over {} deep", depth));
    statements.push_back({.label = statement.label, .line = statement.line, .callers = statement.callers});
    const std::string callers = fmt::format("\n  in {}, called at {}:{}{}", statement.name,
                                            statement.line.file, statement.line.number, statement.callers);
    for (const TextLine& line : macro.body) {
      Tokens substituted;
      for (const std::string& token : split_tokens(line.text)) {
        const auto index = std::ranges::find(macro.parameters, token) - macro.parameters.begin();
        const Tokens text = index < std::ssize(macro.parameters) ? statement.operands[index] : Tokens{token};
        substituted.insert(substituted.end(), text.begin(), text.end());
      }
      expand_statement({.line = line, .callers = callers}, substituted, depth + 1);
    }
  }

  std::map<std::string, Macro> macros_;
  std::set<std::filesystem::path> files_;
  int expanded_ = 0;
};

}  // namespace

void Statement::expect_operands(std::size_t count) const {
  if (operands.size() != count)
    throw_error(fmt::format("{} takes {} operands, not {}", name, count, operands.size()));
}

const std::string& Statement::parse_name(const Tokens& operand) const {
  if (operand.size() != 1 || !is_name(operand[0])) {
    throw_error(quote_excerpt(fmt::format("{}", fmt::join(operand, " "))) + " is not a name");
  }
  return operand[0];
}

std::vector<Statement> preprocess_file(const std::string& path) {
  Preprocessor preprocessor;
  preprocessor.read_file(path);
  return std::move(preprocessor.statements);
}

}  // namespace transform
