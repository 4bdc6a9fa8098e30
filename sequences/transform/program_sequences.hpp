// Constrained-random programs for a cluster.
#pragma once

#include <playtest/random.hpp>

#include "models/transform/isa.hpp"

namespace transform {

/// Each PE repeats a random loop body `rounds` times, and halts. Instructions are generated in a valid
/// execution order across the PEs, so the programs cannot deadlock. Branches skip only instructions that use
/// no link.
class ProgramGenerator {
 public:
  static ClusterProgram generate_program(playtest::Random random, int rounds) {
    ProgramGenerator generator{random};
    return generator.build_program(rounds);
  }

 private:
  static constexpr int body_length = 90;
  static constexpr int shared_word_count = 3;  // Accesses favour these words, so that they collide.

  struct PeBody {
    std::vector<Instruction> body;  // Branch targets are relative to its start.
    int counter = 0;                // The register that counts the rounds.
    unsigned full = 0;              // The links that hold a word after the body so far.
  };

  explicit ProgramGenerator(playtest::Random random) : random_{random} {}

  ClusterProgram build_program(int rounds) {
    for (PeBody& pe_body : bodies_) pe_body.counter = random_.below(register_count);
    for (int iteration = 0; iteration < 4 * pe_count * body_length; ++iteration) {
      pe_ = random_.below(pe_count);
      if (get_body_size() < body_length) add_random_instructions();
    }
    for (pe_ = 0; pe_ < pe_count; ++pe_) {
      for (const Link link : links) {
        if (get_neighbour(pe_, link) && can_read_link(link))
          add_instruction({.op = Opcode::add, .rd = draw_destination(), .ra = read_link(link)});
      }
    }
    ClusterProgram program;
    for (pe_ = 0; pe_ < pe_count; ++pe_) program[pe_] = build_pe_image(rounds);
    return program;
  }

  /// The body starts at a random address, so that all address bits are exercised.
  PeImage build_pe_image(int rounds) {
    const int counter = bodies_[pe_].counter;
    add_instruction({.op = Opcode::sub, .rd = counter, .ra = counter, .immediate = true, .b = 1});
    add_instruction({.op = Opcode::beq, .flag = true, .ra = counter, .immediate = true});
    add_instruction({});
    const int base = random_.range(register_count + 1, code_word_count - get_body_size());

    PeImage image;
    for (int r = 0; r < register_count; ++r) {
      const Instruction load{
          .op = Opcode::ld, .rd = r, .immediate = true, .b = random_.below(data_word_count)};
      image.code[r] =
          encode_instruction(r == counter ? Instruction{.op = Opcode::li, .rd = r, .b = rounds} : load);
    }
    image.code[register_count] = encode_instruction({.op = Opcode::beq, .target = base});
    for (int address = base; Instruction instruction : bodies_[pe_].body) {
      instruction.target += base;
      image.code[address++] = encode_instruction(instruction);
    }
    for (int word = 0; word < shared_word_count; ++word)
      image.data[word] = random_.corner(INT32_MIN, INT32_MAX);
    return image;
  }

  void add_random_instructions() {
    using Adder = void (ProgramGenerator::*)();
    (this->*random_.weighted<Adder>({{&ProgramGenerator::add_basic_instruction, 40},
                                     {&ProgramGenerator::add_forward_branch, 3},
                                     {&ProgramGenerator::add_one_bit_comparison, 2},
                                     {&ProgramGenerator::add_unreachable_word, 2},
                                     {&ProgramGenerator::add_inner_loop, 1}}))();
  }

  void add_basic_instruction() { add_instruction(draw_basic_instruction(true)); }

  void add_forward_branch() {
    const int skipped = random_.range(0, 2);
    Instruction branch = draw_branch(get_body_size() + 1 + skipped);
    draw_operands(branch, true);
    add_instruction(branch);
    for (int i = 0; i < skipped; ++i) add_instruction(draw_basic_instruction(false));
  }

  /// Compares two words that differ in one bit. The bit depends on the round counter.
  void add_one_bit_comparison() {
    const int changed = draw_destination();
    Instruction branch = draw_branch(get_body_size() + 5);
    branch.ra = changed;
    branch.b = random_.below(register_count);
    add_instruction({.op = Opcode::li, .rd = changed, .b = 1});
    add_instruction({.op = Opcode::shl, .rd = changed, .ra = changed, .b = bodies_[pe_].counter});
    add_instruction({.op = Opcode::bit_xor, .rd = changed, .ra = changed, .b = branch.b});
    add_instruction(branch);
    add_instruction(draw_basic_instruction(false));
  }

  /// Adds a random word that is fetched but skipped, and must have no effect.
  void add_unreachable_word() {
    const int same = random_.below(register_count);
    add_instruction(
        {.op = Opcode::beq, .again = draw_chance(50), .target = get_body_size() + 2, .ra = same, .b = same});
    Instruction unreachable = decode_instruction(random_.any<Word>());
    unreachable.target = 0;
    add_instruction(unreachable);
  }

  void add_inner_loop() {
    const int count = draw_destination();
    add_instruction({.op = Opcode::li, .rd = count, .b = 2});
    add_instruction({.op = Opcode::control, .flag = true});
    add_instruction({.op = Opcode::sub, .rd = count, .ra = count, .immediate = true, .b = 1});
    add_instruction({.op = Opcode::beq,
                     .again = draw_chance(30),
                     .target = get_body_size() + 2,
                     .ra = count,
                     .immediate = true});
    Instruction last = draw_basic_instruction(false);
    last.again = true;
    if (last.rd == count) last.rd = no_register;
    add_instruction(last);
  }

  Instruction draw_branch(int target) {
    return {.op = random_.pick({Opcode::beq, Opcode::blt}), .target = target, .flag = draw_chance(50)};
  }

  Instruction draw_basic_instruction(bool uses_links) {
    // Operations that drive values toward zero have lower weights.
    Instruction instruction{random_.weighted<Opcode>({{Opcode::add, 5},
                                                      {Opcode::sub, 5},
                                                      {Opcode::adds, 5},
                                                      {Opcode::bit_and, 2},
                                                      {Opcode::bit_or, 2},
                                                      {Opcode::bit_xor, 5},
                                                      {Opcode::shl, 3},
                                                      {Opcode::srl, 2},
                                                      {Opcode::sra, 3},
                                                      {Opcode::mul, 5},
                                                      {Opcode::li, 2},
                                                      {Opcode::ld, 7},
                                                      {Opcode::st, 3}})};
    if (instruction.op == Opcode::li) {
      instruction.b = random_.range(-(1 << 17), (1 << 17) - 1);
    } else {
      draw_operands(instruction, uses_links);
    }
    if (!instruction.has_result()) {
      // These bits encode the destination in other instructions, and must have no effect here.
      instruction.flag = draw_chance(50);
      return instruction;
    }
    instruction.rd = draw_chance(90) ? draw_destination() : random_.range(register_count, no_register);
    for (const Link link : links) {
      if (!uses_links || (bodies_[pe_].full >> link) % 2 != 0 || !draw_chance(is_output(pe_, link) ? 40 : 15))
        continue;
      instruction.sends |= 1U << link;
      if (get_neighbour(pe_, link)) bodies_[pe_].full |= 1U << link;
    }
    return instruction;
  }

  void draw_operands(Instruction& instruction, bool uses_links) {
    instruction.ra = draw_source(uses_links);
    instruction.immediate = draw_chance(instruction.uses_ram() ? 85 : 25);
    if (!instruction.immediate) {
      instruction.b = draw_chance(4) ? instruction.ra : draw_source(uses_links);
    } else if (instruction.uses_ram()) {
      const int word = random_.below(draw_chance(60) ? shared_word_count : data_word_count);
      instruction.b = draw_chance(20) ? get_remote_address(random_.below(pe_count), word) : word;
    } else {
      instruction.b = draw_chance(20) ? random_.corner(-2048, 2047) : random_.range(-2048, 2047);
    }
  }

  int draw_source(bool uses_links) {
    const Link link = random_.pick(links);
    const bool is_connected = get_neighbour(pe_, link) || is_input(pe_, link);
    if (uses_links && can_read_link(link) && draw_chance(is_connected ? 70 : 5)) return read_link(link);
    const std::vector<Instruction>& body = bodies_[pe_].body;
    const bool uses_last_result = !body.empty() && body.back().rd < register_count && draw_chance(25);
    return uses_last_result ? body.back().rd : random_.below(register_count);
  }

  int draw_destination() {
    return (bodies_[pe_].counter + random_.range(1, register_count - 1)) % register_count;
  }

  bool can_read_link(Link link) const {
    const std::optional<int> other = get_neighbour(pe_, link);
    return !other || (bodies_[*other].full >> get_opposite_link(link)) % 2 != 0;
  }
  int read_link(Link link) {
    if (const auto other = get_neighbour(pe_, link)) bodies_[*other].full &= ~(1U << get_opposite_link(link));
    return register_count + link;
  }

  void add_instruction(const Instruction& instruction) { bodies_[pe_].body.push_back(instruction); }
  int get_body_size() const { return static_cast<int>(bodies_[pe_].body.size()); }
  bool draw_chance(int percentage) { return random_.chance(playtest::percent(percentage)); }

  playtest::Random random_;
  std::array<PeBody, pe_count> bodies_;
  int pe_ = 0;
};

}  // namespace transform
