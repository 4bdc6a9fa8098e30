/// @file
/// Binds the signals of a bus by name, for agents that take their widths from the DUT.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "playtest/port.hpp"
#include "playtest/random.hpp"

namespace playtest {

/// One signal of a bus: a port, a bit range of a port, or an exposed internal signal. An absent pin reads as
/// a constant and ignores writes. It is a copyable view, and follows the timing rule of ports.
class Pin {
 public:
  /// Creates an absent pin that reads as 0.
  Pin() = default;
  /// Refers to all bits of `port`.
  Pin(const Port& port);  // NOLINT(google-explicit-constructor)
  /// Refers to `*port`, or is absent if `port` is null.
  Pin(const Port* port) : Pin{port != nullptr ? Pin{*port} : Pin{}} {}  // NOLINT(*-explicit-constructor)

  /// Returns the `width` bits from bit `lsb`. A range outside the pin is an `error`.
  [[nodiscard]] Pin slice(int lsb, int width) const;
  /// Returns this pin if it exists, or else an absent pin that reads as `value`.
  [[nodiscard]] Pin or_constant(std::uint64_t value) const;

  /// Returns whether the DUT has this signal.
  [[nodiscard]] bool exists() const { return width_ != 0; }
  /// Returns whether the testbench can write the pin.
  [[nodiscard]] bool is_input() const { return input_ != nullptr; }
  /// Returns the number of bits, which is 0 for an absent pin.
  [[nodiscard]] int width() const { return width_; }
  /// Returns the number of bytes that hold the value.
  [[nodiscard]] std::size_t get_byte_count() const { return (width_ + 7U) / 8; }
  /// Returns the name in the RTL, with the bit range of a slice.
  [[nodiscard]] const std::string& get_name() const { return name_; }

  /// Returns bit 0.
  [[nodiscard]] bool is_high() const { return (*first_byte_ & first_bit_mask_) != 0; }
  /// Returns the low 64 bits.
  [[nodiscard]] std::uint64_t get() const {
    if (whole_word_size_ == 1) return *first_byte_;
    if (whole_word_size_ == 4) return *static_cast<const std::uint32_t*>(storage_);
    return width_ == 0 ? constant_ : get_bits(0);
  }
  /// Returns up to 64 bits from bit `offset`, which must be less than the width.
  [[nodiscard]] std::uint64_t get_bits(int offset) const;
  /// Returns whether all bits are 1. This is true of an absent pin.
  [[nodiscard]] bool is_all_ones() const;
  /// Copies the bytes from index `first` into `bytes`. The range must lie within `get_byte_count()`.
  void read_bytes(std::size_t first, std::span<std::uint8_t> bytes) const;

  /// Writes the low bits of `value`, and clears any bits above the 64th.
  void set(std::uint64_t value) const {
    if (whole_word_size_ != 0 && input_ != nullptr) return input_->stage_write(value & low_mask_);
    for (int offset = 0; offset < width_; offset += 64) set_bits(offset, offset == 0 ? value : 0);
  }
  /// Writes up to 64 bits from bit `offset`, which must be less than the width.
  void set_bits(int offset, std::uint64_t value) const;
  /// Writes `get_byte_count()` bytes, least significant first.
  void write_bytes(const std::uint8_t* bytes) const;
  /// Writes random bits.
  void randomize(Random& random) const;

 private:
  friend class BusPins;
  Pin(std::string name, const void* storage, int width, InputPort* input);
  void locate_bits();

  static constexpr std::uint8_t absent_byte = 0xff;
  const std::uint8_t* first_byte_ = &absent_byte;
  std::uint8_t first_bit_mask_ = 0;
  // The size of the storage if the pin is a whole signal of at most 64 bits; otherwise 0.
  std::uint8_t whole_word_size_ = 0;
  int width_ = 0;
  int lsb_ = 0;
  int storage_width_ = 0;
  const void* storage_ = nullptr;
  InputPort* input_ = nullptr;
  std::uint64_t low_mask_ = 0;
  std::uint64_t constant_ = 0;
  std::string name_;
};

/// The signals from which an agent selects its pins by name. Names match in any letter case, with or without
/// underscores, and with a direction marker such as `_i`, `_o`, `_in`, `_out`, `i_` or `o_`.
class BusPins {
 public:
  /// A signal name of the protocol, and its pin.
  struct NamedPin {
    /// The name, such as "tvalid".
    std::string name;
    /// The pin.
    Pin pin;
  };

  /// Selects the ports whose names start with `prefix`, such as "m_axi". The prefix may be empty.
  BusPins(const char* prefix);  // NOLINT(google-explicit-constructor)
  /// Selects the signals whose path starts with `prefix`, such as "u_core.m_axi", among those that
  /// `playtest_model` lists after `EXPOSE`. Only a monitor can use them.
  static BusPins from_internal(const std::string& prefix);
  /// Selects `pins`, for signals whose names follow no convention.
  static BusPins from_list(std::initializer_list<NamedPin> pins);
  /// Selects the fields of the packed struct `ports`. The field `aw.addr` is the signal `awaddr`.
  template <class... Ports>
  static BusPins from_structs(const Ports&... ports) {
    BusPins result;
    (result.add_fields<typename Ports::value_type>("", Pin{ports}), ...);
    return result;
  }

  /// Returns a copy in which the signal `name` is `pin`.
  [[nodiscard]] BusPins with(const std::string& name, const Pin& pin) const;
  /// Returns lane `index` of `count` buses whose signals are concatenated, with lane 0 in the low bits.
  [[nodiscard]] BusPins select_lane(int index, int count) const;

  /// Returns the signal that has one of `names`, or an absent pin. If `is_input` is set, only signals of that
  /// direction match. Two equally good matches are an `error`.
  [[nodiscard]] Pin find(std::initializer_list<std::string_view> names,
                         std::optional<bool> is_input = {}) const;
  /// Returns the signal `name`, or an absent pin.
  [[nodiscard]] Pin find(std::string_view name) const { return find({name}, {}); }
  /// Returns the signal that has one of `names`. Its absence is an `error`.
  [[nodiscard]] Pin require(std::initializer_list<std::string_view> names) const;
  /// Returns the signal `name`. Its absence is an `error`.
  [[nodiscard]] Pin require(std::string_view name) const {
    return require(std::initializer_list<std::string_view>{name});
  }

 private:
  struct Candidate {
    std::string key;
    // The lowest rank wins: 0 for an explicit pin, 1 for an exact name, and 2 without a direction marker.
    int rank;
    Pin pin;
  };

  BusPins() = default;
  void add_signal(std::string_view name, std::string_view prefix, const Pin& pin);

  template <class Layout>
  void add_fields(const std::string& path, const Pin& pin) {
    if constexpr (requires { Layout::field_widths; }) {
      detail::for_each_field<Layout>([&]<std::size_t I>() {
        add_fields<detail::FieldType<Layout, I>>(
            path + "_" + std::string{detail::field_name<Layout, I>},
            pin.slice(detail::get_field_lsb<Layout>(I), Layout::field_widths[I]));
      });
    } else {
      add_signal(path, "", pin);
    }
  }

  std::vector<Candidate> candidates_;
  std::string description_ = "the given pins";
  int lane_index_ = 0;
  int lane_count_ = 1;
};

}  // namespace playtest
