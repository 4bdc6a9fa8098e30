// The accesses that every memory-mapped manager offers, whatever its protocol and width.
#pragma once

#include <playtest/memory.hpp>

#include "agents/agent.hpp"

namespace playtest {

/// Reads and writes little-endian data at byte addresses. An access of any alignment and length is split into
/// legal transfers. An error response fails the test. An access that a reset interrupts reads as 0.
class MemoryMappedManager : public TrafficAgent {
 public:
  /// Writes `bytes` from `address`, and waits for the responses.
  virtual Task write_bytes(std::uint64_t address, std::vector<std::uint8_t> bytes,
                           SourceLocation location = SourceLocation::current());
  /// Returns `count` bytes from `address`.
  virtual TaskOf<std::vector<std::uint8_t>> read_bytes(std::uint64_t address, std::size_t count,
                                                       SourceLocation location = SourceLocation::current());
  /// Makes one transfer of 32 bits, or of the data bus if that is narrower. A value that does not fit is an
  /// `error`.
  Task write(std::uint64_t address, std::uint32_t data, SourceLocation location = SourceLocation::current());
  /// Makes one transfer of 32 bits, or of the data bus if that is narrower, and returns the data.
  TaskOf<std::uint32_t> read(std::uint64_t address, SourceLocation location = SourceLocation::current());
  /// Returns the width of the data bus in bytes.
  [[nodiscard]] std::size_t get_lane_count() const { return lane_count_; }

 protected:
  /// One transfer of at most 8 bytes. `data` and `strobes` are indexed by byte lane.
  struct WordAccess {
    bool write;
    std::uint64_t address;
    std::uint64_t data;
    std::uint8_t strobes;
  };

  ~MemoryMappedManager() = default;

  /// The constructor of each manager must call this.
  void configure_address_space(std::size_t lane_count, int address_width, const AgentConfig& config);
  /// Performs `access`, and returns the read data of all lanes. The default is for a manager that overrides
  /// `write_bytes` and `read_bytes` instead.
  virtual TaskOf<std::uint64_t> access_word(WordAccess access, SourceLocation location);
  /// Returns a random address in `AgentConfig::random_addresses` from which `size` bytes fit in that range
  /// and in one `boundary`-aligned block. It is a multiple of `alignment`.
  std::uint64_t draw_address(Random& random, std::uint64_t size, std::uint64_t alignment,
                             std::uint64_t boundary = 4096) const;
  /// Returns the largest `size` that `draw_address` accepts.
  [[nodiscard]] std::uint64_t get_max_random_size(std::uint64_t boundary) const;
  /// Reports a configuration error unless `address` fits the address pins.
  void validate_address(std::uint64_t address, SourceLocation location) const;

  std::size_t lane_count_ = 0;
  std::uint64_t max_address_ = 0;
  /// Whether the manager implements `access_word`.
  bool has_word_access_ = true;

 private:
  TaskOf<std::uint32_t> access_32_bits(bool write, std::uint64_t address, std::uint32_t data,
                                       SourceLocation location);

  std::uint64_t first_random_address_ = 0;
  std::uint64_t last_random_address_ = 0;
};

/// The settings of an agent that responds to a manager in the DUT.
class MemoryMappedSubordinate : public TrafficAgent {
 public:
  /// Gives an error response to each transaction whose first address is in `range`, and leaves the memory
  /// unchanged.
  void add_error_range(AddressRange range) { error_ranges_.push_back(range); }
  /// Sets the probability, for each cycle, that the agent adds a wait state. It must be less than 1.
  virtual void stall(Probability probability);

 protected:
  ~MemoryMappedSubordinate() = default;

  [[nodiscard]] bool draw_error(std::uint64_t address, Random& random) const;
  [[nodiscard]] std::uint32_t draw_wait_count(Random& random) const;
  void randomize_responses(Random& random, bool has_delays, bool has_errors);

 private:
  std::vector<AddressRange> error_ranges_;
  Probability wait_probability_;
  Probability error_probability_;
};

namespace detail {
/// Reports a configuration error unless `data` has 1, 2, 4 and so on up to `max_lane_count` bytes.
std::size_t count_byte_lanes(const Component& agent, const Pin& data, std::size_t max_lane_count);
/// Returns a mask with 8 bits for each bit of `strobes`.
std::uint64_t expand_strobes(std::uint8_t strobes);
}  // namespace detail

}  // namespace playtest
