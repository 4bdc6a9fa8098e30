// Accesses to the host port.
#pragma once

#include "agents/axi_lite.hpp"
#include "models/transform/driver.hpp"

namespace transform {

inline playtest::Sequence<playtest::AxiLiteWrite> generate_register_writes(RegisterWrites writes) {
  for (const auto& [address, data] : writes) co_yield {address, data};
}

/// Returns a data address, biased toward a few words so that reads hit earlier writes.
inline Word draw_data_address(playtest::Random& random) {
  const int word =
      random.chance(playtest::percent(70)) ? 1 << random.below(3) : random.below(data_word_count);
  return get_data_address(random.below(cluster_count), random.below(pe_count), word);
}

/// Returns an address in any region, mapped or not, often one bit away from a register's.
inline Word draw_host_address(playtest::Random& random) {
  const Word register_address = random.pick({control_address, halted_address});
  return random.weighted<Word>({{register_address, 2},
                                {register_address ^ (1U << random.below(16)), 4},
                                {draw_data_address(random), 4},
                                {random.below(address_space / 4) * 4, 2},
                                {random.below(address_space), 1}});
}

/// Generates `count` writes, some with partial strobes. None starts or stops a cluster.
template <class DrawAddress>
playtest::Sequence<playtest::AxiLiteWrite> generate_random_writes(int count, DrawAddress draw_address) {
  playtest::Random random{"random_writes"};
  while (count-- > 0) {
    const Word address = draw_address(random);
    const bool partial = address == control_address || random.chance(playtest::percent(15));
    const auto strobes = random.pick<int>({0xe, 0xd, 0xb, 0x7, random.below(0xf)});
    co_yield {address, random.any<Word>(), static_cast<std::uint8_t>(partial ? strobes : 0xf)};
  }
}

template <class DrawAddress>
playtest::Sequence<std::uint64_t> generate_random_reads(int count, DrawAddress draw_address) {
  playtest::Random random{"random_reads"};
  while (count-- > 0) co_yield draw_address(random);
}

}  // namespace transform
