// The functional model of the unit: two simulated clusters behind the host address map.
#pragma once

#include <deque>

#include "models/transform/cluster.hpp"

namespace transform {

inline constexpr int cluster_count = 2;

inline constexpr Word control_address = 0x0;
inline constexpr Word halted_address = 0x4;
constexpr Word get_data_address(int cluster, int pe, int word) {
  return 0x4000 + (4 * ((((cluster * pe_count) + pe) * data_word_count) + word));
}
constexpr Word get_code_address(int cluster, int pe, int word) {
  return 0x8000 + (4 * ((((cluster * pe_count) + pe) * code_word_count) + word));
}
inline constexpr Word address_space = 0x10000;

// The bits of the control register.
constexpr Word get_run_bit(int cluster) { return 1U << cluster; }
inline constexpr Word chain_bit = 4;

enum class Region : std::uint8_t { control, halted, data, code, unmapped };

struct DecodedAddress {
  Region region = Region::unmapped;
  int cluster = 0;
  int pe = 0;
  int word = 0;
};
DecodedAddress decode_address(Word address);

class UnitModel {
 public:
  /// Returns whether the host may make this full-word access.
  [[nodiscard]] bool is_access_allowed(bool write, Word address) const;
  void write_word(Word address, Word data);
  /// An uninitialized word reads as `uninitialized_value`, and keeps that value.
  Word read_word(Word address, Word uninitialized_value = 0);

  ClusterModel& get_cluster(int index) { return clusters_[index]; }
  [[nodiscard]] bool is_chained() const { return (control_ & chain_bit) != 0; }
  /// Moves a word from cluster 0 to cluster 1, if they are chained and cluster 1's input is empty.
  void forward_chained_word();

  /// Runs untimed until every PE is blocked, or for about a million instructions at most.
  void run_until_idle();
  /// Each cluster's input and output queues, which run_until_idle() consumes and fills.
  std::array<std::deque<Word>, cluster_count> inputs;
  std::array<std::deque<Word>, cluster_count> outputs;

 private:
  std::array<ClusterModel, cluster_count> clusters_;
  Word control_ = 0;
};

}  // namespace transform
