// Type-erased access to a sequencer's item, for the transaction log and replay files.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include "playtest/bits.hpp"
#include "playtest/values.hpp"

namespace playtest::detail {

/// A visitor that writes each part of a value to a replay file, or reads it from one.
class Archive {
 public:
  using Names = std::span<const std::string_view>;

  virtual void visit_bool(bool& value) = 0;
  /// `names` holds the enumerator names, indexed by value; it is empty for an integer.
  virtual void visit_integer(__int128_t& value, __int128_t minimum, __int128_t maximum, Names names) = 0;
  virtual void visit_real(double& value) = 0;
  virtual void visit_string(std::string& value) = 0;
  virtual void visit_bits(std::span<std::uint32_t> words, int width) = 0;
  /// Returns whether the optional has a value.
  virtual bool visit_optional(bool has_value) = 0;
  /// Returns the list's size.
  virtual std::size_t visit_list(std::size_t size, bool is_fixed) = 0;
  virtual void visit_record(Names fields) = 0;
  /// Returns false if the archive is being read and the current record lacks `field`.
  virtual bool has_child(std::string_view /*field*/) { return true; }
  virtual void enter_child(std::string_view field) = 0;
  virtual void enter_child(std::size_t index) = 0;
  virtual void leave_child() = 0;

 protected:
  ~Archive() = default;
};

template <class T>
struct AnyBaseOf {
  template <class Base>
    requires(std::is_base_of_v<Base, T> && !std::is_same_v<Base, T>)
  operator Base() const;  // NOLINT(google-explicit-constructor)
};

/// Returns whether `T` meets the restrictions of `Record`. Parenthesized initialization has no brace elision,
/// which detects C arrays.
template <class T, std::size_t... I>
consteval bool is_plain_record(std::index_sequence<I...> /*fields*/) {
  constexpr std::size_t count = sizeof...(I);
  if constexpr (count > 24 || requires { T{AnyBaseOf<T>{}}; }) {
    return false;
  } else if constexpr (count == 0) {
    return std::is_empty_v<T>;
  } else if constexpr (requires { T{(void(I), AnyField{})..., {}}; } ||
                       (count > 1 && !requires { T((void(I), AnyField{})...); })) {
    return false;
  } else {
    return !std::is_void_v<decltype(tie_fields(std::declval<T&>()))>;
  }
}

template <class T>
concept Resizable = requires(T list) { list.resize(1), list[0] = list[0]; };

enum ItemSupport : std::uint8_t { supports_nothing = 0, can_print = 1, can_store = 2 };

/// Returns `ItemSupport` flags: whether `T` can be formatted and serialized. `Depth` bounds recursive types.
template <class T, int Depth = 8>
consteval int get_item_support() {
  constexpr int own = HasToString<T> ? can_print : supports_nothing;
  if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T> || is_bits<T> ||
                std::is_same_v<T, std::string>) {
    return can_print | can_store;
  } else if constexpr (Depth == 0 || !std::is_class_v<T>) {
    return own;
  } else if constexpr (is_optional<T>) {
    return own | get_item_support<typename T::value_type, Depth - 1>();
  } else if constexpr (Range<T> && requires { typename T::value_type; }) {
    constexpr bool owns = Resizable<T> || requires { std::tuple_size<T>::value; };
    return own | (get_item_support<typename T::value_type, Depth - 1>() &
                  (owns ? can_print | can_store : can_print));
  } else if constexpr (Record<T> && std::is_default_constructible_v<T>) {
    if constexpr (is_plain_record<T>(std::make_index_sequence<field_count<T>>{})) {
      return own | []<class... Field>(std::tuple<Field&...>*) {
        return ((can_print | can_store) & ... & get_item_support<Field, Depth - 1>());
      }(static_cast<decltype(tie_fields(std::declval<T&>()))*>(nullptr));
    }
  }
  return own;
}

template <class T>
[[gnu::cold]] void serialize_value(Archive& archive, T& value) {
  if constexpr (std::is_same_v<T, bool>) {
    archive.visit_bool(value);
  } else if constexpr (std::is_floating_point_v<T>) {
    auto number = static_cast<double>(value);
    archive.visit_real(number);
    value = static_cast<T>(number);
  } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    using Limits = std::numeric_limits<
        typename std::conditional_t<std::is_enum_v<T>, std::underlying_type<T>, std::type_identity<T>>::type>;
    Archive::Names names;
    if constexpr (NamedEnum<T>) names = enumerator_names<T>;
    auto number = static_cast<__int128_t>(value);
    archive.visit_integer(number, Limits::min(), Limits::max(), names);
    value = static_cast<T>(number);
  } else if constexpr (is_bits<T>) {
    auto words = std::bit_cast<std::array<std::uint32_t, (T::width + 31) / 32>>(value);
    archive.visit_bits(words, T::width);
    value = std::bit_cast<T>(words);
  } else if constexpr (std::is_same_v<T, std::string>) {
    archive.visit_string(value);
  } else if constexpr (is_optional<T>) {
    if (!archive.visit_optional(value.has_value())) return value.reset();
    serialize_value(archive, value ? *value : value.emplace());
  } else if constexpr (Range<T>) {
    const std::size_t size = archive.visit_list(value.size(), !Resizable<T>);
    if constexpr (Resizable<T>) value.resize(size);
    for (std::size_t index = 0; index < size; ++index) {
      typename T::value_type element = value[index];
      archive.enter_child(index);
      serialize_value(archive, element);
      archive.leave_child();
      value[index] = std::move(element);
    }
  } else {
    [&]<std::size_t... I>(std::index_sequence<I...>) {
      static constexpr std::array<std::string_view, sizeof...(I)> names{field_name<T, I>...};
      archive.visit_record(names);
      const auto serialize_field = [&]<std::size_t Index>() {
        auto& field = get_field<Index>(value);
        // A replay file may omit the fields after `required_field_count`, which then have their defaults.
        if constexpr (requires { T::required_field_count; }) {
          if (Index >= T::required_field_count && !archive.has_child(names[Index])) {
            T defaults{};
            field = get_field<Index>(defaults);
            return;
          }
        }
        archive.enter_child(names[Index]);
        serialize_value(archive, field);
        archive.leave_child();
      };
      (serialize_field.template operator()<I>(), ...);
    }(std::make_index_sequence<field_count<T>>{});
  }
}

class AnyItem {
 public:
  /// Fetches the next item of `sequence`. Returns false if the sequence has ended.
  virtual bool fetch_item(void* sequence) = 0;
  /// Returns the item's fields, or none if its type cannot be formatted.
  [[nodiscard]] virtual Fields get_fields() const = 0;
  /// Reads or writes the item through `archive`. Returns false if its type cannot be serialized.
  virtual bool serialize_item(Archive& archive) = 0;

 protected:
  ~AnyItem() = default;
};

}  // namespace playtest::detail
