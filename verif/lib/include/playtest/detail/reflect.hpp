// Compile-time reflection of struct fields and enumerator names. Boost.PFR and magic_enum are not used,
// because they make every testbench slower to compile.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

namespace playtest::detail {

template <class T>
concept Range = requires(const T& range) {
  range.begin();
  range.size();
};

/// A struct with no base class, constructor, bit field or C array, and at most 24 fields.
template <class T>
concept Record = std::is_class_v<T> && std::is_aggregate_v<T> && !Range<T>;

struct AnyField {
  template <class T>
  operator T() const;  // NOLINT(google-explicit-constructor)
};

template <class T, class... Fields>
consteval std::size_t count_fields() {
  if constexpr (sizeof...(Fields) <= 24 && requires { T{Fields{}..., AnyField{}}; }) {
    return count_fields<T, Fields..., AnyField>();
  } else {
    return sizeof...(Fields);
  }
}

template <class T>
inline constexpr std::size_t field_count = count_fields<std::remove_const_t<T>>();

/// Returns a tuple of references to the fields of `record`, or void if one is a bit field.
template <class T>
constexpr auto tie_fields(T& record) {
  static_assert(field_count<T> <= 24, "a struct may have 24 fields at most: nest some, and use std::array");
  // clang-format off
#define PLAYTEST_TIE(count, ...) \
  else if constexpr (field_count<T> == (count)) { auto& [__VA_ARGS__] = record; \
    if constexpr (requires { std::tie(__VA_ARGS__); }) return std::tie(__VA_ARGS__); }
  if constexpr (field_count<T> == 0) { return std::tuple{}; }
  PLAYTEST_TIE(1, a)
  PLAYTEST_TIE(2, a, b)
  PLAYTEST_TIE(3, a, b, c)
  PLAYTEST_TIE(4, a, b, c, d)
  PLAYTEST_TIE(5, a, b, c, d, e)
  PLAYTEST_TIE(6, a, b, c, d, e, f)
  PLAYTEST_TIE(7, a, b, c, d, e, f, g)
  PLAYTEST_TIE(8, a, b, c, d, e, f, g, h)
  PLAYTEST_TIE(9, a, b, c, d, e, f, g, h, i)
  PLAYTEST_TIE(10, a, b, c, d, e, f, g, h, i, j)
  PLAYTEST_TIE(11, a, b, c, d, e, f, g, h, i, j, k)
  PLAYTEST_TIE(12, a, b, c, d, e, f, g, h, i, j, k, l)
  PLAYTEST_TIE(13, a, b, c, d, e, f, g, h, i, j, k, l, m)
  PLAYTEST_TIE(14, a, b, c, d, e, f, g, h, i, j, k, l, m, n)
  PLAYTEST_TIE(15, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o)
  PLAYTEST_TIE(16, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)
  PLAYTEST_TIE(17, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q)
  PLAYTEST_TIE(18, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r)
  PLAYTEST_TIE(19, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s)
  PLAYTEST_TIE(20, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t)
  PLAYTEST_TIE(21, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u)
  PLAYTEST_TIE(22, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v)
  PLAYTEST_TIE(23, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w)
  PLAYTEST_TIE(24, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x)
#undef PLAYTEST_TIE
  // clang-format on
}

template <std::size_t I, class T>
constexpr auto& get_field(T& record) {
  return std::get<I>(tie_fields(record));
}

/// Returns the last identifier of `Value`, as the compiler spells it in `__PRETTY_FUNCTION__`.
template <auto Value>
consteval auto get_last_identifier() {
  const std::string_view name = __PRETTY_FUNCTION__;
  const std::size_t end = name.find_last_not_of("])}") + 1;
  const std::size_t start = name.find_last_of(" .:>)", end - 1) + 1;
  return name.substr(start, end - start);
}

/// Provides the addresses of the fields of a `T` without constructing one.
template <class T>
union UninitializedStorage {
  constexpr UninitializedStorage() : nothing{} {}
  constexpr ~UninitializedStorage() {}  // NOLINT(modernize-use-equals-default): the default may be deleted.
  char nothing;
  T value;
};
template <class T>
inline constexpr UninitializedStorage<T> uninitialized_storage{};

template <class T>
struct Address {
  const T* of;
};
template <class T>
Address(const T*) -> Address<T>;

template <class T, std::size_t I>
inline constexpr std::string_view field_name =
    get_last_identifier<Address{&get_field<I>(uninitialized_storage<T>.value)}>();

/// Calls `visit.template operator()<I>()` for each field of T.
template <class T, class Visit>
constexpr void for_each_field(Visit&& visit) {
  [&]<std::size_t... I>(std::index_sequence<I...>) {
    (visit.template operator()<I>(), ...);
  }(std::make_index_sequence<field_count<T>>{});
}

/// Returns the index of the field `name` in `T`, or the field count if there is none.
template <class T>
consteval std::size_t find_field_index(std::string_view name) {
  std::size_t found = field_count<T>;
  for_each_field<T>([&]<std::size_t I>() { found = field_name<T, I> == name ? I : found; });
  return found;
}

/// An enum with a fixed underlying type, to which every small integer converts in a constant expression.
template <class T>
concept NamedEnum = std::is_enum_v<T> && requires { T{0}; };

/// For the values 0 to 63: the enumerator's name, or the number where there is none.
template <NamedEnum T>
inline constexpr auto enumerator_names = []<int... I>(std::integer_sequence<int, I...>) {
  return std::array{get_last_identifier<static_cast<T>(I)>()...};
}(std::make_integer_sequence<int, std::is_same_v<std::underlying_type_t<T>, bool> ? 2 : 64>{});

}  // namespace playtest::detail
