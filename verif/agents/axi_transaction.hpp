// The transaction type of the AXI4 agents, and its address arithmetic.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace playtest {

/// The encoding of BRESP and RRESP. `exokay` is illegal on AXI4-Lite.
enum class AxiResponse : std::uint8_t { okay, exokay, slverr, decerr };
/// The encoding of AWBURST and ARBURST.
enum class AxiBurst : std::uint8_t { fixed, incr, wrap, reserved };

/// One AXI4 burst: the request, the data and the response. It does not depend on the width of the bus.
struct AxiTransaction {
  /// True for a write, false for a read.
  bool write = false;
  /// The value of AxADDR.
  std::uint64_t address = 0;
  /// The number of beats: AxLEN + 1.
  std::uint32_t beat_count = 1;
  /// The number of bytes in each beat: 2 to the power AxSIZE.
  std::uint32_t beat_size = 4;
  /// `beat_size` bytes for each beat, starting at the beat's address rounded down to a multiple of
  /// `beat_size`. A monitor reports 0 for a byte that is not transferred. A read request leaves it empty.
  std::vector<std::uint8_t> data;
  /// The write strobe of each byte of `data`, or empty if all are set. Bytes below an unaligned address are
  /// never written.
  std::vector<std::uint8_t> strobes;
  /// The value of AxBURST.
  AxiBurst burst = AxiBurst::incr;
  /// The value of AxID.
  std::uint64_t id = 0;
  /// The value of AxLOCK.
  bool is_exclusive = false;
  /// The value of AxCACHE.
  std::uint8_t cache = 0;
  /// The value of AxPROT.
  std::uint8_t protection = 0;
  /// The value of AxQOS.
  std::uint8_t qos = 0;
  /// The value of AxREGION.
  std::uint8_t region = 0;
  /// The low 64 bits of AxUSER.
  std::uint64_t user = 0;
  /// BRESP, or the highest RRESP of all beats.
  AxiResponse response = AxiResponse::okay;

  /// Returns the address of the beat `index`. Only the first beat, or each beat of a FIXED burst, can be
  /// unaligned.
  [[nodiscard]] std::uint64_t get_beat_address(std::uint32_t index) const {
    if (index == 0 || burst == AxiBurst::fixed) return address;
    const std::uint64_t next = (address & ~(beat_size - 1ULL)) + (std::uint64_t{index} * beat_size);
    const std::uint64_t wrap_mask = burst == AxiBurst::wrap ? get_byte_count() - 1 : ~0ULL;
    return (address & ~wrap_mask) | (next & wrap_mask);
  }
  /// Returns the size of `data` in a complete transaction.
  [[nodiscard]] std::size_t get_byte_count() const { return std::size_t{beat_count} * beat_size; }

  /// The fields that messages print in hexadecimal.
  static constexpr auto hexadecimal_fields = "address data user";
};

}  // namespace playtest
