#include "models/transform/assembler.hpp"

#include <charconv>
#include <utility>

#include "models/transform/preprocessor.hpp"

namespace transform {

namespace {

/// `operands` has a letter per operand: d (destination), a and b (sources), w (wide immediate) or t (branch
/// target).
struct InstructionFormat {
  std::string_view operands;
  Instruction defaults;
};

const std::map<std::string_view, InstructionFormat> instruction_formats{
    {"halt", {"", {}}},
    {"loop", {"", {.flag = true}}},
    {"st", {"ab", {Opcode::st}}},
    {"beq", {"abt", {Opcode::beq}}},
    {"bne", {"abt", {.op = Opcode::beq, .flag = true}}},
    {"blt", {"abt", {Opcode::blt}}},
    {"bge", {"abt", {.op = Opcode::blt, .flag = true}}},
    {"jump", {"t", {Opcode::beq}}},
    {"add", {"dab", {Opcode::add}}},
    {"sub", {"dab", {Opcode::sub}}},
    {"adds", {"dab", {Opcode::adds}}},
    {"and", {"dab", {Opcode::bit_and}}},
    {"or", {"dab", {Opcode::bit_or}}},
    {"xor", {"dab", {Opcode::bit_xor}}},
    {"not", {"da", {.op = Opcode::bit_xor, .immediate = true, .b = -1}}},
    {"mov", {"da", {.op = Opcode::bit_or, .immediate = true}}},
    {"shl", {"dab", {Opcode::shl}}},
    {"srl", {"dab", {Opcode::srl}}},
    {"sra", {"dab", {Opcode::sra}}},
    {"mul", {"dab", {Opcode::mul}}},
    {"li", {"dw", {.op = Opcode::li, .immediate = true}}},
    {"ld", {"db", {Opcode::ld}}},
};

const std::map<std::string, Link> link_names{
    {"north", north}, {"east", east}, {"south", south}, {"west", west}};

class Assembler {
 public:
  ClusterProgram assemble_statements(const std::vector<Statement>& statements) {
    for (const Statement& statement : statements) {
      statement_ = &statement;
      if (!statement.label.empty()) add_label();
      if (statement.name.starts_with('.')) {
        process_directive();
      } else if (statement.name == "again") {
        mark_again();
      } else if (!statement.name.empty()) {
        add_instruction();
      }
    }
    ClusterProgram program;
    for (int pe = 0; pe < pe_count; ++pe) program[pe] = build_pe_image(sections_[pe]);
    return program;
  }

 private:
  struct Section {
    bool is_started = false;
    std::vector<Instruction> code;
    std::map<int, Word> data;
    std::map<std::string, int> labels;
    std::map<std::string, int> register_names;
    std::map<int, const Statement*> branches;
  };

  Section& get_section() {
    if (pe_ < 0) statement_->throw_error("a .pe line must come first");
    return sections_[pe_];
  }

  void add_label() {
    if (!get_section().labels.emplace(statement_->label, get_section().code.size()).second) {
      statement_->throw_error("this PE already has a label " + quote_excerpt(statement_->label));
    }
  }

  void process_directive() {
    const std::vector<Tokens>& operands = statement_->operands;
    if (statement_->name == ".pe") {
      statement_->expect_operands(2);
      const auto row = evaluate_expression(operands[0], 0, mesh_size - 1);
      pe_ = static_cast<int>((row * mesh_size) + evaluate_expression(operands[1], 0, mesh_size - 1));
      if (std::exchange(get_section().is_started, true))
        statement_->throw_error("this PE already has a program");
    } else if (statement_->name == ".define") {
      statement_->expect_operands(2);
      const auto value = evaluate_expression(operands[1], INT32_MIN, UINT32_MAX);
      constants_[parse_new_name(operands[0])] = value;
    } else if (statement_->name == ".registers") {
      for (const Tokens& operand : operands) declare_register(operand);
    } else if (statement_->name == ".forget") {
      statement_->expect_operands(0);
      get_section().register_names.clear();
    } else if (statement_->name == ".data") {
      add_data();
    } else {
      statement_->throw_error("unknown directive " + quote_excerpt(statement_->name));
    }
  }

  const std::string& parse_new_name(const Tokens& operand) {
    const std::string& name = statement_->parse_name(operand);
    if (constants_.contains(name) || find_source(name))
      statement_->throw_error(quote_excerpt(name) + " is already defined");
    return name;
  }

  void declare_register(const Tokens& operand) {
    std::map<std::string, int>& names = get_section().register_names;
    if (names.contains(statement_->parse_name(operand))) return;
    if (names.size() == register_count)
      statement_->throw_error(fmt::format("a PE has only {} registers", register_count));
    names.emplace(parse_new_name(operand), names.size());
  }

  void add_data() {
    if (statement_->operands.size() < 2)
      statement_->throw_error(".data takes an address and at least one word");
    auto address = static_cast<int>(evaluate_expression(statement_->operands[0], 0, data_word_count - 1));
    for (auto operand = statement_->operands.begin() + 1; operand != statement_->operands.end();
         ++operand, ++address) {
      if (address == data_word_count)
        statement_->throw_error(fmt::format("a PE has only {} words of data", data_word_count));
      if (!get_section()
               .data.emplace(address, static_cast<Word>(evaluate_expression(*operand, INT32_MIN, UINT32_MAX)))
               .second) {
        statement_->throw_error(fmt::format("word {} already has a value", address));
      }
    }
  }

  void mark_again() {
    statement_->expect_operands(0);
    const auto is_at_current_address = [this](const auto& label) {
      return label.second == std::ssize(get_section().code);
    };
    if (get_section().code.empty() || std::ranges::any_of(get_section().labels, is_at_current_address)) {
      statement_->throw_error(
          "again is part of the instruction before it, so it must follow one, with no label between");
    }
    get_section().code.back().again = true;
  }

  void add_instruction() {
    const auto format_entry = instruction_formats.find(statement_->name);
    if (format_entry == instruction_formats.end())
      statement_->throw_error("unknown instruction " + quote_excerpt(statement_->name));
    statement_->expect_operands(format_entry->second.operands.size());
    std::vector<Instruction>& code = get_section().code;
    if (code.size() == code_word_count - 1) {
      statement_->throw_error(
          fmt::format("a PE holds at most {} instructions and a halt", code_word_count - 1));
    }
    Instruction instruction = format_entry->second.defaults;
    auto operand = statement_->operands.begin();
    for (const char role : format_entry->second.operands) read_operand(instruction, role, *operand++);
    for (const Link link : links) {
      const bool takes = (instruction.get_source_links() >> link) % 2 != 0 && !is_input(pe_, link);
      const bool sends = (instruction.sends >> link) % 2 != 0 && !is_output(pe_, link);
      if ((takes || sends) && !get_neighbour(pe_, link))
        statement_->throw_error("this link leads off the edge of the cluster");
    }
    code.push_back(instruction);
  }

  void read_operand(Instruction& instruction, char role, const Tokens& operand) {
    if (role == 'd') {
      read_destinations(instruction, operand);
    } else if (role == 'a') {
      instruction.ra = parse_source(statement_->parse_name(operand));
    } else if (role == 'w') {
      instruction.b = static_cast<int>(evaluate_expression(operand, -(1 << 17), (1 << 17) - 1));
    } else if (role == 't') {
      get_section().branches[static_cast<int>(get_section().code.size())] = statement_;
    } else if (operand.size() == 1 && find_source(operand[0])) {
      instruction.b = parse_source(operand[0]);
    } else {
      const bool shifts = instruction.op >= Opcode::shl && instruction.op <= Opcode::sra;
      const int max_value = shifts ? 31 : (instruction.uses_ram() ? data_word_count - 1 : 2047);
      instruction.immediate = true;
      instruction.b = static_cast<int>(evaluate_expression(operand, shifts ? 0 : -2048, max_value));
    }
  }

  void read_destinations(Instruction& instruction, const Tokens& operand) {
    for (std::size_t i = 0; i < operand.size(); i += 2) {
      const int destination = parse_source(operand[i]);
      if (i + 1 < operand.size() && (operand[i + 1] != "|" || i + 2 == operand.size())) {
        statement_->throw_error("expected | between destinations");
      }
      if (destination >= register_count) {
        instruction.sends |= 1U << (destination - register_count);
      } else if (std::exchange(instruction.rd, destination) != no_register) {
        statement_->throw_error("a result can go to only one register");
      }
    }
  }

  std::optional<int> find_source(const std::string& name) {
    if (pe_ >= 0 && get_section().register_names.contains(name)) return get_section().register_names[name];
    const std::string lower = to_lower_case(name);
    if (link_names.contains(lower)) return register_count + link_names.at(lower);
    for (int index = 0; index < register_count; ++index) {
      if (lower[0] == 'r' && lower == fmt::format("r{}", index)) return index;
    }
    return {};
  }

  int parse_source(const std::string& name) {
    const std::optional<int> found = find_source(name);
    if (!found) statement_->throw_error(quote_excerpt(name) + " is not a register or a link");
    return *found;
  }

  /// Evaluates a sum of products, which must be in [min_value, max_value].
  std::int64_t evaluate_expression(const Tokens& tokens, std::int64_t min_value, std::int64_t max_value) {
    // long double is exact for every value in range, and cannot overflow here.
    long double sum = 0;
    long double product = 1;
    bool expects_factor = true;
    for (const std::string& token : tokens) {
      if (expects_factor) {
        expects_factor = token == "-" || token == "+";
        product *= expects_factor ? (token == "-" ? -1 : 1) : evaluate_factor(token);
        continue;
      }
      if (token == "+" || token == "-") {
        sum += std::exchange(product, token == "+" ? 1 : -1);
      } else if (token != "*") {
        statement_->throw_error("expected a comma, +, - or * before " + quote_excerpt(token));
      }
      expects_factor = true;
    }
    if (expects_factor) statement_->throw_error("a number is missing at the end");
    sum += product;
    if (!(sum >= min_value && sum <= max_value)) {
      statement_->throw_error(
          fmt::format("{:.0f} is not from {} to {}", static_cast<double>(sum), min_value, max_value));
    }
    return static_cast<std::int64_t>(sum);
  }

  std::int64_t evaluate_factor(const std::string& token) {
    if (constants_.contains(token)) return constants_[token];
    const bool is_hex = to_lower_case(token).starts_with("0x");
    const char* last = token.data() + token.size();
    Word value = 0;
    const auto [end, error] = std::from_chars(token.data() + (is_hex ? 2 : 0), last, value, is_hex ? 16 : 10);
    if (error != std::errc{} || end != last)
      statement_->throw_error(quote_excerpt(token) + " is not a 32-bit integer or a known name");
    return value;
  }

  static PeImage build_pe_image(Section& section) {
    for (const auto& [address, statement] : section.branches) {
      const std::string& label = statement->parse_name(statement->operands.back());
      if (!section.labels.contains(label))
        statement->throw_error("this PE has no label " + quote_excerpt(label));
      section.code[address].target = section.labels[label];
    }
    section.code.emplace_back();
    PeImage image{.data = section.data};
    for (const Instruction& instruction : section.code)
      image.code.emplace(image.code.size(), encode_instruction(instruction));
    return image;
  }

  std::array<Section, pe_count> sections_;
  std::map<std::string, std::int64_t> constants_;
  const Statement* statement_ = nullptr;
  int pe_ = -1;
};

}  // namespace

ClusterProgram assemble_file(const std::string& path) {
  return Assembler{}.assemble_statements(preprocess_file(path));
}

}  // namespace transform
