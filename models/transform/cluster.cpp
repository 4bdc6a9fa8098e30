#include "models/transform/cluster.hpp"

#include <algorithm>

namespace transform {

namespace {

bool has_link(unsigned set, Link link) { return (set >> link) % 2 != 0; }

Word compute_result(Opcode op, Word a, Word b) {
  const std::int64_t signed_a = static_cast<std::int32_t>(a);
  switch (op) {
    case Opcode::add:
      return a + b;
    case Opcode::sub:
      return a - b;
    case Opcode::adds:
      return std::clamp<std::int64_t>(signed_a + static_cast<std::int32_t>(b), INT32_MIN, INT32_MAX);
    case Opcode::bit_and:
      return a & b;
    case Opcode::bit_or:
      return a | b;
    case Opcode::bit_xor:
      return a ^ b;
    case Opcode::shl:
      return a << (b % 32);
    case Opcode::srl:
      return a >> (b % 32);
    case Opcode::sra:
      return signed_a >> (b % 32);
    case Opcode::mul:
      return a * b;
    default:
      return b;
  }
}

}  // namespace

void ClusterModel::start_execution() {
  running_ = true;
  input_.reset();
  for (Pe& pe : pes_) pe.full = pe.loop = 0;
  for (int pe = 0; pe < pe_count; ++pe) set_pc(pe, 0);
}

void ClusterModel::stop_execution() {
  running_ = false;
  for (Pe& pe : pes_) {
    if (pe.has_operands && pe.next.instruction.op == Opcode::st)
      get_data_word(pe.next.get_ram_owner(), pe.next.b % data_word_count).reset();
    pe.has_operands = false;
  }
}

void ClusterModel::set_pc(int pe, int pc) {
  pes_[pe].next = {.pe = pe, .pc = pc, .instruction = pes_[pe].code[pc]};
  pes_[pe].has_operands = false;
  gather_operands(pe);
}

std::optional<Word> ClusterModel::peek_link(int pe, Link link) const {
  if (is_input(pe, link)) return input_;
  const std::optional<int> other = get_neighbour(pe, link);
  if (!other) return 0;
  if (!has_link(pes_[*other].full, get_opposite_link(link))) return {};
  return pes_[*other].sent[get_opposite_link(link)];
}

void ClusterModel::gather_operands(int pe) {
  Pe& self = pes_[pe];
  const Instruction& instruction = self.next.instruction;
  if (self.has_operands || instruction.is_halt()) return;
  const auto read_source = [&](int source) {
    return source < register_count ? self.registers[source] : peek_link(pe, links[source - register_count]);
  };
  const std::optional<Word> a = read_source(instruction.ra);
  const std::optional<Word> b = instruction.immediate ? instruction.b : read_source(instruction.b);
  if (!a || !b) return;
  self.next.a = *a;
  self.next.b = *b;
  self.has_operands = true;
  for (const Link link : links) {
    if (!has_link(instruction.get_source_links(), link)) continue;
    if (is_input(pe, link)) input_.reset();
    if (const auto other = get_neighbour(pe, link)) pes_[*other].full &= ~(1U << get_opposite_link(link));
  }
}

ExecutionRecord ClusterModel::step_pe(int pe, Word uninitialized_value) {
  Pe& self = pes_[pe];
  ExecutionRecord record = self.next;
  const Instruction& instruction = record.instruction;
  const int sequential_pc = (record.pc + 1) % code_word_count;
  const int next_pc = instruction.again ? self.loop : sequential_pc;

  if (instruction.op == Opcode::control) {
    self.loop = sequential_pc;
  } else if (instruction.is_branch()) {
    const bool less = static_cast<std::int32_t>(record.a) < static_cast<std::int32_t>(record.b);
    record.branched = (instruction.op == Opcode::beq ? record.a == record.b : less) != instruction.flag;
  } else if (instruction.uses_ram()) {
    std::optional<Word>& word = get_data_word(record.get_ram_owner(), record.b % data_word_count);
    if (instruction.op == Opcode::ld) record.result = word;
    word = instruction.op == Opcode::st ? record.a : word.value_or(uninitialized_value);
  } else {
    record.result = compute_result(instruction.op, record.a, record.b);
  }

  const Word result = record.result.value_or(uninitialized_value);
  self.registers[instruction.rd] = result;
  for (const Link link : links) {
    if (!has_link(instruction.sends, link)) continue;
    const std::optional<int> other = get_neighbour(pe, link);
    self.sent[link] = result;
    if (other || is_output(pe, link)) self.full |= 1U << link;
    if (other) gather_operands(*other);
  }
  set_pc(pe, record.branched ? instruction.target : next_pc);
  return record;
}

void ClusterModel::push_input(Word word) {
  input_ = word;
  gather_operands(entry_pe);
}

std::optional<Word> ClusterModel::pop_output() {
  Pe& last = pes_[exit_pe];
  if (!has_link(last.full, east)) return {};
  last.full &= ~(1U << east);
  return last.sent[east];
}

}  // namespace transform
