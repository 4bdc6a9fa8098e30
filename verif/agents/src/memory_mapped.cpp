#include "agents/memory_mapped.hpp"

#include <cstring>

#include "agents/detail/handshake.hpp"

namespace playtest {

std::size_t detail::count_byte_lanes(const Component& agent, const Pin& data, std::size_t max_lane_count) {
  const std::size_t lane_count = data.get_byte_count();
  if (data.width() % 8 != 0 || !std::has_single_bit(lane_count) || lane_count > max_lane_count) {
    refuse({"{}: the data width must be a power of two from 8 to {} bits, got {} for '{}'",
            agent.get_location()},
           agent.path(), 8 * max_lane_count, data.width(), data.get_name());
  }
  return lane_count;
}

std::uint64_t detail::expand_strobes(std::uint8_t strobes) {
  std::uint64_t mask = 0;
  for (int lane = 0; lane < 8; ++lane) mask |= (strobes >> lane & 1) * (0xffULL << (8 * lane));
  return mask;
}

void MemoryMappedManager::configure_address_space(std::size_t lane_count, int address_width,
                                                  const AgentConfig& config) {
  const auto [base, size] = config.random_addresses;
  lane_count_ = lane_count;
  max_address_ = detail::make_low_mask(address_width);
  first_random_address_ = base;
  last_random_address_ = size == 0 ? max_address_ | (lane_count - 1) : base + size - 1;
  if ((base | size) % lane_count != 0 || last_random_address_ < base ||
      last_random_address_ > (max_address_ | (lane_count - 1))) {
    refuse("random_addresses must be whole words of the address space, got base {:#x} and size {:#x}", base,
           size);
  }
}

void MemoryMappedManager::validate_address(std::uint64_t address, SourceLocation location) const {
  if (address > max_address_)
    refuse({"the address {:#x} exceeds the highest address of the bus, {:#x}", location}, address,
           max_address_);
}

std::uint64_t MemoryMappedManager::get_max_random_size(std::uint64_t boundary) const {
  // The range consists of aligned blocks of this size.
  return 1ULL << std::countr_zero(first_random_address_ | (last_random_address_ + 1) | boundary);
}

std::uint64_t MemoryMappedManager::draw_address(Random& random, std::uint64_t size, std::uint64_t alignment,
                                                std::uint64_t boundary) const {
  const std::uint64_t block_size = get_max_random_size(boundary);
  // Registers and small memories are usually at the low addresses.
  const std::uint64_t span = std::min(last_random_address_ - first_random_address_,
                                      detail::make_low_mask(random.pick({5, 8, 13, 64})));
  const std::uint64_t address = first_random_address_ + random.range<std::uint64_t>(0, span);
  const std::uint64_t offset = std::min(address % block_size, block_size - size);
  return (address - (address % block_size) + offset) & ~(alignment - 1);
}

TaskOf<std::uint64_t> MemoryMappedManager::access_word(WordAccess /*access*/, SourceLocation location) {
  refuse({"this manager must override access_word, or write_bytes and read_bytes", location});
}

Task MemoryMappedManager::write_bytes(std::uint64_t address, std::vector<std::uint8_t> bytes,
                                      SourceLocation location) {
  for (std::size_t index = 0; index < bytes.size();) {
    WordAccess access{true, (address + index) & ~(lane_count_ - 1), 0, 0};
    for (std::size_t lane = (address + index) % lane_count_; lane < lane_count_ && index < bytes.size();
         ++lane) {
      access.data |= std::uint64_t{bytes[index++]} << (8 * lane);
      access.strobes |= 1U << lane;
    }
    co_await access_word(access, location);
  }
}

TaskOf<std::vector<std::uint8_t>> MemoryMappedManager::read_bytes(std::uint64_t address, std::size_t count,
                                                                  SourceLocation location) {
  std::vector<std::uint8_t> bytes;
  while (bytes.size() < count) {
    const std::size_t first_lane = (address + bytes.size()) % lane_count_;
    const std::size_t size = std::min(lane_count_ - first_lane, count - bytes.size());
    const WordAccess access{false, address + bytes.size() - first_lane, 0,
                            static_cast<std::uint8_t>(((1U << size) - 1) << first_lane)};
    const std::uint64_t word = co_await access_word(access, location);
    for (std::size_t lane = first_lane; lane < first_lane + size; ++lane)
      bytes.push_back(static_cast<std::uint8_t>(word >> (8 * lane)));
  }
  co_return bytes;
}

TaskOf<std::uint32_t> MemoryMappedManager::access_32_bits(bool write, std::uint64_t address,
                                                          std::uint32_t data, SourceLocation location) {
  const std::size_t size = std::min<std::size_t>(4, lane_count_);
  if (data > detail::make_low_mask(8 * static_cast<int>(size)))
    refuse({"{:#x} does not fit the {} bytes of the data bus: use write_bytes", location}, data, size);
  // The address of a word on a bus of its own width is driven unchanged, even if it is unaligned.
  if (size == lane_count_ && has_word_access_) {
    const WordAccess access{write, address, data, static_cast<std::uint8_t>((1U << size) - 1)};
    const std::uint64_t word = co_await access_word(access, location);
    co_return static_cast<std::uint32_t>(word);
  }
  std::vector<std::uint8_t> bytes(size);
  if (write) {
    std::memcpy(bytes.data(), &data, size);
    co_await write_bytes(address, std::move(bytes), location);
  } else {
    bytes = co_await read_bytes(address, size, location);
    std::memcpy(&data, bytes.data(), size);
  }
  co_return data;
}

Task MemoryMappedManager::write(std::uint64_t address, std::uint32_t data, SourceLocation location) {
  co_await access_32_bits(true, address, data, location);
}

TaskOf<std::uint32_t> MemoryMappedManager::read(std::uint64_t address, SourceLocation location) {
  return access_32_bits(false, address, 0, location);
}

void MemoryMappedSubordinate::stall(Probability probability) {
  if (probability.value >= 1)
    refuse("the wait state probability must be less than 1.0, got {}", probability.value);
  wait_probability_ = probability;
}

bool MemoryMappedSubordinate::draw_error(std::uint64_t address, Random& random) const {
  return (error_probability_.value > 0 && random.chance(error_probability_)) ||
         std::ranges::any_of(error_ranges_,
                             [&](const AddressRange& range) { return range.contains(address); });
}

std::uint32_t MemoryMappedSubordinate::draw_wait_count(Random& random) const {
  std::uint32_t wait_count = 0;
  while (wait_probability_.value > 0 && random.chance(wait_probability_)) ++wait_count;
  return wait_count;
}

void MemoryMappedSubordinate::randomize_responses(Random& random, bool has_delays, bool has_errors) {
  stall(detail::draw_delay_probability(random, has_delays));
  error_probability_ = percent(has_delays && has_errors ? 2 : 0);
}

}  // namespace playtest
