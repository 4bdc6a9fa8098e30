// The PEs' instruction set, and the shape of a cluster. docs/designs/transform.md describes both.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

namespace transform {

using Word = std::uint32_t;

inline constexpr int mesh_size = 4;
inline constexpr int pe_count = mesh_size * mesh_size;  // In a cluster, numbered row by row.
inline constexpr int entry_pe = mesh_size;
inline constexpr int exit_pe = (2 * mesh_size) - 1;
inline constexpr int code_word_count = 256;
inline constexpr int data_word_count = 128;
/// Operand numbers from register_count upward select the links. As destinations they discard the result.
inline constexpr int register_count = 28;
inline constexpr int no_register = 31;

enum Link : std::uint8_t { north, east, south, west };
inline constexpr std::array links{north, east, south, west};

constexpr Link get_opposite_link(Link link) { return links[link ^ 2]; }

constexpr std::optional<int> get_neighbour(int pe, Link link) {
  const int row = (pe / mesh_size) + int{link == south} - int{link == north};
  const int column = (pe % mesh_size) + int{link == east} - int{link == west};
  if (row < 0 || row >= mesh_size || column < 0 || column >= mesh_size) return {};
  return (row * mesh_size) + column;
}

constexpr bool is_input(int pe, Link link) { return pe == entry_pe && link == west; }
constexpr bool is_output(int pe, Link link) { return pe == exit_pe && link == east; }

/// Returns the address at which any PE of the cluster can access `word` of `pe`'s RAM.
constexpr int get_remote_address(int pe, int word) { return -2048 + (pe * data_word_count) + word; }

// clang-format off
enum class Opcode : std::uint8_t {
  control, st, beq, blt, add, sub, adds, bit_and, bit_or, bit_xor, shl, srl, sra, mul, li, ld
};
// clang-format on

struct Instruction {
  Opcode op = Opcode::control;  // `halt` if `flag` is clear.
  bool again = false;
  int rd = no_register;
  unsigned sends = 0;  // A bit for each link.
  int target = 0;
  bool flag = false;  // Inverts a branch's condition, and makes `control` a `loop`.
  int ra = 0;
  bool immediate = false;
  std::int32_t b = 0;  // An immediate, or a source like `ra`.

  [[nodiscard]] bool has_result() const { return op >= Opcode::add; }
  [[nodiscard]] bool is_branch() const { return op == Opcode::beq || op == Opcode::blt; }
  [[nodiscard]] bool uses_ram() const { return op == Opcode::st || op == Opcode::ld; }
  [[nodiscard]] bool is_halt() const { return op == Opcode::control && !flag; }
  /// Returns a mask of the links that the instruction reads.
  [[nodiscard]] unsigned get_source_links() const {
    const auto get_link_mask = [](int source) {
      return source >= register_count ? 1U << (source - register_count) : 0U;
    };
    return get_link_mask(ra) | (immediate ? 0 : get_link_mask(b));
  }
};

/// Fields that are too wide are truncated.
inline Word encode_instruction(const Instruction& i) {
  const Word destination = i.has_result() ? (i.sends << 5) | i.rd : (Word{i.flag} << 8) | i.target;
  const Word operands =
      i.op == Opcode::li ? i.b & 0x3ffff : (i.ra << 13) | (Word{i.immediate} << 12) | (i.b & 0xfff);
  return (static_cast<Word>(i.op) << 28) | (Word{i.again} << 27) | (destination << 18) | operands;
}

/// Every 32-bit word is a valid instruction.
inline Instruction decode_instruction(Word word) {
  const auto extract_field = [word](int lsb, int width) {
    return static_cast<int>((word >> lsb) % (1U << width));
  };
  const auto sign_extend = [word](int width) {
    return static_cast<int>(word << (32 - width)) >> (32 - width);
  };
  Instruction i{.op = static_cast<Opcode>(extract_field(28, 4)), .again = extract_field(27, 1) != 0};
  if (i.has_result()) {
    i.rd = extract_field(18, 5);
    i.sends = extract_field(23, 4);
  } else {
    i.target = extract_field(18, 8);
    i.flag = extract_field(26, 1) != 0;
  }
  i.immediate = i.op == Opcode::li || extract_field(12, 1) != 0;
  i.ra = i.op == Opcode::li ? 0 : extract_field(13, 5);
  i.b = i.immediate ? sign_extend(i.op == Opcode::li ? 18 : 12) : extract_field(0, 5);
  return i;
}

/// The code and data of one PE, by address.
struct PeImage {
  std::map<int, Word> code;
  std::map<int, Word> data;
};
using ClusterProgram = std::array<PeImage, pe_count>;

}  // namespace transform
