#include "models/transform/unit.hpp"

#include <stdexcept>
#include <string>

namespace transform {

DecodedAddress decode_address(Word address) {
  if (address == control_address) return {Region::control};
  if (address == halted_address) return {Region::halted};
  if (address % 4 != 0 || address < get_data_address(0, 0, 0) || address >= address_space) return {};
  const bool is_code = address >= get_code_address(0, 0, 0);
  const int words = is_code ? code_word_count : data_word_count;
  const auto index = static_cast<int>(address - (is_code ? get_code_address : get_data_address)(0, 0, 0)) / 4;
  return {is_code ? Region::code : Region::data, index / words / pe_count, index / words % pe_count,
          index % words};
}

bool UnitModel::is_access_allowed(bool write, Word address) const {
  const DecodedAddress decoded = decode_address(address);
  if (decoded.region == Region::code) return write && !clusters_[decoded.cluster].is_running();
  return decoded.region != Region::unmapped;
}

void UnitModel::write_word(Word address, Word data) {
  const DecodedAddress decoded = decode_address(address);
  if (decoded.region == Region::code) clusters_[decoded.cluster].write_code(decoded.pe, decoded.word, data);
  if (decoded.region == Region::data)
    clusters_[decoded.cluster].get_data_word(decoded.pe, decoded.word) = data;
  if (decoded.region != Region::control) return;
  control_ = data % (2 * chain_bit);
  for (int index = 0; index < cluster_count; ++index) {
    const bool runs = (control_ & get_run_bit(index)) != 0;
    if (runs != clusters_[index].is_running())
      runs ? clusters_[index].start_execution() : clusters_[index].stop_execution();
  }
}

Word UnitModel::read_word(Word address, Word uninitialized_value) {
  const DecodedAddress decoded = decode_address(address);
  if (decoded.region == Region::control) return control_;
  if (decoded.region == Region::data) {
    std::optional<Word>& word = clusters_[decoded.cluster].get_data_word(decoded.pe, decoded.word);
    return word.emplace(word.value_or(uninitialized_value));
  }
  Word halted = 0;
  for (int pe = 0; pe < cluster_count * pe_count; ++pe)
    halted |= Word{clusters_[pe / pe_count].is_halted(pe % pe_count)} << pe;
  return halted;
}

void UnitModel::forward_chained_word() {
  if (!is_chained() || !clusters_[0].is_running() || !clusters_[1].can_push_input()) return;
  if (const std::optional<Word> word = clusters_[0].pop_output()) clusters_[1].push_input(*word);
}

void UnitModel::run_until_idle() {
  constexpr int max_steps = 1'000'000;
  for (int steps = 0, previous_steps = -1; steps != previous_steps && steps < max_steps;) {
    previous_steps = steps;
    for (int index = 0; index < cluster_count; ++index) {
      ClusterModel& cluster = clusters_[index];
      if (!cluster.is_running()) continue;
      if (index == 1) forward_chained_word();
      if (!(is_chained() && index == 1) && cluster.can_push_input() && !inputs[index].empty()) {
        cluster.push_input(inputs[index].front());
        inputs[index].pop_front();
        ++steps;
      }
      for (int pe = 0; pe < pe_count; ++pe) {
        if (!cluster.can_step(pe)) continue;
        const ExecutionRecord record = cluster.step_pe(pe);
        ++steps;
        if (record.instruction.op == Opcode::ld && !record.result) {
          throw std::runtime_error{"PE " + std::to_string((index * pe_count) + pe) + ", at address " +
                                   std::to_string(record.pc) + ", loads an uninitialized word"};
        }
      }
      if (is_chained() && index == 0) continue;
      if (const std::optional<Word> word = cluster.pop_output()) outputs[index].push_back(*word);
    }
  }
}

}  // namespace transform
