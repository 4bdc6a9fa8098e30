// Converts between port bits and C++ values. `Layout` is the port's generated type, and `Value` the user's
// type.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <type_traits>
#include <utility>

#include "playtest/bits.hpp"
#include "playtest/values.hpp"

namespace playtest {
class Port;
}

namespace playtest::detail {

[[noreturn]] void report_write_overflow(const Port& port, const Fields& value, int width, bool is_signed);
[[noreturn]] void report_read_overflow(const Port& port, const Fields& value);

struct NarrowBits {
  std::uint64_t bits = 0;
  [[nodiscard]] std::uint64_t get_bits(int lsb, int count) const {
    return (bits >> lsb) & make_low_mask(count);
  }
  void set_bits(int lsb, int count, std::uint64_t value) { bits |= (value & make_low_mask(count)) << lsb; }
};

struct WideBits {
  std::uint32_t* words;
  [[nodiscard]] std::uint64_t get_bits(int lsb, int count) const { return read_bits(words, lsb, count); }
  void set_bits(int lsb, int count, std::uint64_t value) const { write_bits(words, lsb, count, value); }
};

template <class T>
concept Scalar = std::is_integral_v<T> || std::is_enum_v<T>;

template <Scalar T>
constexpr auto to_integer(T value) {
  if constexpr (std::is_enum_v<T>) {
    return +static_cast<std::underlying_type_t<T>>(value);
  } else {
    return +value;
  }
}

template <Scalar T>
inline constexpr bool is_signed = [] {
  if constexpr (std::is_enum_v<T>) {
    return std::is_signed_v<std::underlying_type_t<T>>;
  } else {
    return std::is_signed_v<T>;
  }
}();

template <bool Signed, int Width>
constexpr auto extend_bits(std::uint64_t bits) {
  if constexpr (Signed) {
    return static_cast<std::int64_t>(bits << (64 - Width)) >> (64 - Width);
  } else {
    return bits & make_low_mask(Width);
  }
}

/// Returns the bit offset of field `index`. The first field of a packed struct is the most significant.
template <class Layout>
consteval int get_field_lsb(std::size_t index) {
  int lsb = 0;
  while (++index < Layout::field_widths.size()) lsb += Layout::field_widths[index];
  return lsb;
}

template <class Layout, class Value, std::size_t I>
consteval std::size_t find_matching_field() {
  static_assert(Record<Value>, "this port is a packed struct: use a struct with the same field names");
  constexpr std::size_t index = find_field_index<Value>(field_name<Layout, I>);
  static_assert(field_count<Value> == field_count<Layout> && index < field_count<Value>,
                "the struct must have exactly the field names of the port's packed struct");
  return index;
}

template <class Layout, std::size_t I>
using FieldType = std::remove_cvref_t<decltype(get_field<I>(std::declval<Layout&>()))>;

template <class Layout, int Width, class Source, class Value>
[[gnu::always_inline]] inline void decode_value(const Port& port, const Source& from, int lsb, Value& value) {
  if constexpr (Scalar<Layout>) {
    static_assert(Scalar<Value>, "this port holds a number: read it as an integer or an enum");
    const auto number = extend_bits<is_signed<Layout>, Width>(from.get_bits(lsb, Width));
    value = static_cast<Value>(number);
    if (!std::cmp_equal(to_integer(value), number)) [[unlikely]] {
      report_read_overflow(port, to_fields(number));
    }
  } else if constexpr (std::is_same_v<Layout, double>) {
    value = std::bit_cast<double>(from.get_bits(lsb, 64));
  } else if constexpr (is_bits<Layout>) {
    static_assert(std::is_same_v<Layout, Value>, "this port is wider than 64 bits: use Bits<its width>");
    for (int bit = 0; bit < Width; bit += 32) {
      value.set(bit, std::min(32, Width - bit), from.get_bits(lsb + bit, std::min(32, Width - bit)));
    }
  } else if constexpr (Range<Layout>) {
    constexpr int size = std::tuple_size_v<Layout>;
    static_assert(std::tuple_size_v<Value> == size, "use a std::array of the size of the port's array");
    for (int i = 0; i < size; ++i) {
      decode_value<typename Layout::value_type, Width / size>(port, from, lsb + (i * (Width / size)),
                                                              value[i]);
    }
  } else {
    for_each_field<Layout>([&]<std::size_t I>() {
      decode_value<FieldType<Layout, I>, Layout::field_widths[I]>(
          port, from, lsb + get_field_lsb<Layout>(I),
          get_field<find_matching_field<Layout, Value, I>()>(value));
    });
  }
}

template <class Layout, int Width, class Sink, class Value>
[[gnu::always_inline]] inline void encode_value(const Port& port, Sink& to, int lsb, const Value& value) {
  if constexpr (Scalar<Layout>) {
    static_assert(Scalar<Value>, "this port holds a number: write an integer or an enum to it");
    const auto number = to_integer(value);
    const auto bits = static_cast<std::uint64_t>(number);
    if (!std::cmp_equal(extend_bits<is_signed<Layout>, Width>(bits), number)) [[unlikely]] {
      report_write_overflow(port, to_fields(number), Width, is_signed<Layout>);
    }
    to.set_bits(lsb, Width, bits);
  } else if constexpr (std::is_same_v<Layout, double>) {
    to.set_bits(lsb, 64, std::bit_cast<std::uint64_t>(double{value}));
  } else if constexpr (is_bits<Layout> && std::is_integral_v<Value>) {
    if (std::cmp_less(+value, 0)) report_write_overflow(port, to_fields(value), Width, false);
    encode_value<Layout, Width>(port, to, lsb, Layout{static_cast<std::uint64_t>(value)});
  } else if constexpr (is_bits<Layout>) {
    static_assert(std::is_same_v<Layout, Value>, "this port is wider than 64 bits: use Bits<its width>");
    for (int bit = 0; bit < Width; bit += 32) {
      to.set_bits(lsb + bit, std::min(32, Width - bit), value.get(bit, std::min(32, Width - bit)));
    }
  } else if constexpr (Range<Layout> && std::is_integral_v<Value> && Width <= 64) {
    encode_value<std::uint64_t, Width>(port, to, lsb, value);
  } else if constexpr (Range<Layout>) {
    constexpr int size = std::tuple_size_v<Layout>;
    static_assert(std::tuple_size_v<Value> == size, "use a std::array of the size of the port's array");
    for (int i = 0; i < size; ++i) {
      encode_value<typename Layout::value_type, Width / size>(port, to, lsb + (i * (Width / size)), value[i]);
    }
  } else {
    for_each_field<Layout>([&]<std::size_t I>() {
      encode_value<FieldType<Layout, I>, Layout::field_widths[I]>(
          port, to, lsb + get_field_lsb<Layout>(I),
          get_field<find_matching_field<Layout, Value, I>()>(value));
    });
  }
}

}  // namespace playtest::detail
