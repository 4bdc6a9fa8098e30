// The instruction-set simulator: one cluster, an instruction at a time, in any order that the links allow.
#pragma once

#include "models/transform/isa.hpp"

namespace transform {

/// The operands and the result of one instruction.
struct ExecutionRecord {
  int pe = 0;
  int pc = 0;
  Instruction instruction;
  Word a = 0;
  Word b = 0;
  /// Also empty after a load of an uninitialized word.
  std::optional<Word> result;
  bool branched = false;

  [[nodiscard]] bool is_remote() const { return instruction.uses_ram() && (b & 0x800) != 0; }
  /// Returns the index of the PE whose RAM is accessed.
  [[nodiscard]] int get_ram_owner() const {
    return is_remote() ? static_cast<int>(b / data_word_count % pe_count) : pe;
  }
};

/// A PE reads its next instruction's operands as soon as all are available, and can step once its destination
/// links are empty.
class ClusterModel {
 public:
  void write_code(int pe, int address, Word word) { pes_[pe].code[address] = decode_instruction(word); }
  /// The word is empty until it is written.
  std::optional<Word>& get_data_word(int pe, int address) { return pes_[pe].data[address]; }

  /// Starts every PE at address 0, with empty links.
  void start_execution();
  /// A store in flight may or may not complete, so its word becomes unknown.
  void stop_execution();
  [[nodiscard]] bool is_running() const { return running_; }
  [[nodiscard]] bool is_halted(int pe) const {
    return running_ && get_next_instruction(pe).instruction.is_halt();
  }

  [[nodiscard]] const ExecutionRecord& get_next_instruction(int pe) const { return pes_[pe].next; }
  [[nodiscard]] bool has_operands(int pe) const { return pes_[pe].has_operands; }
  [[nodiscard]] bool can_step(int pe) const {
    return has_operands(pe) && (get_next_instruction(pe).instruction.sends & pes_[pe].full) == 0;
  }
  /// An uninitialized word reads as `uninitialized_value`, and keeps that value.
  ExecutionRecord step_pe(int pe, Word uninitialized_value = 0);

  [[nodiscard]] bool can_push_input() const { return running_ && !input_; }
  void push_input(Word word);
  std::optional<Word> pop_output();

 private:
  struct Pe {
    std::array<Instruction, code_word_count> code;
    std::array<std::optional<Word>, data_word_count> data;
    std::array<Word, no_register + 1> registers{};
    int loop = 0;
    ExecutionRecord next;
    bool has_operands = false;
    unsigned full = 0;  // A bit for each of its links.
    std::array<Word, links.size()> sent{};
  };

  void set_pc(int pe, int pc);
  void gather_operands(int pe);
  [[nodiscard]] std::optional<Word> peek_link(int pe, Link link) const;

  std::array<Pe, pe_count> pes_;
  std::optional<Word> input_;
  bool running_ = false;
};

}  // namespace transform
