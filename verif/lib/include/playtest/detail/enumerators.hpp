// Lists all enumerators of an enum, or fails the compilation.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>
#include <type_traits>
#include <utility>

#include "playtest/detail/reflect.hpp"

namespace playtest::detail {

template <class T>
struct Enumerator {
  T value;
  std::string_view name;

  /// The compiler spells a value that has no enumerator as a number.
  [[nodiscard]] constexpr bool is_named() const { return name[0] != '-' && (name[0] < '0' || name[0] > '9'); }
};

/// An enum whose enumerators are listed by a function, as those of generated port types are.
template <class T>
concept ListedEnum = requires { list_enumerators(T{}); };

/// Returns the values that may be enumerators: those listed, or else all from -128 to 255 that `T` can hold.
template <NamedEnum T>
consteval auto list_candidate_values() {
  if constexpr (ListedEnum<T>) {
    return list_enumerators(T{});
  } else {
    using Integer = std::underlying_type_t<T>;
    constexpr int minimum = std::is_signed_v<Integer> ? -128 : 0;
    constexpr int maximum = sizeof(T) > 1 ? 255 : std::is_same_v<Integer, bool> ? 1 : minimum + 255;
    std::array<T, maximum - minimum + 1> values{};
    for (int number = minimum; T& value : values) value = static_cast<T>(number++);
    return values;
  }
}

template <NamedEnum T>
inline constexpr auto candidate_values = list_candidate_values<T>();

template <NamedEnum T>
inline constexpr auto candidate_enumerators = []<std::size_t... I>(std::index_sequence<I...>) {
  return std::array<Enumerator<T>, sizeof...(I)>{
      {{candidate_values<T>[I], get_last_identifier<candidate_values<T>[I]>()}...}};
}(std::make_index_sequence<candidate_values<T>.size()>{});

/// Returns the first and the last candidate that are enumerators, or 0 twice if none is.
template <NamedEnum T>
consteval std::pair<T, T> find_enumerator_bounds() {
  std::pair<T, T> bounds{};
  for (bool is_first = true; const Enumerator<T>& candidate : candidate_enumerators<T>) {
    if (!candidate.is_named()) continue;
    if (std::exchange(is_first, false)) bounds.first = candidate.value;
    bounds.second = candidate.value;
  }
  return bounds;
}

/// Fails the compilation, and names the enumerator, if `T` has one that is not a candidate. C++20 cannot list
/// enumerators, but the compiler checks a switch for missing ones. That check is off in system headers, which
/// is why the library is exported with EXPORT_NO_SYSTEM.
template <NamedEnum T>
void require_all_enumerators_found(T value) {
  if constexpr (!ListedEnum<T>) {
    constexpr std::pair<T, T> bounds = find_enumerator_bounds<T>();
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpedantic"
#pragma GCC diagnostic error "-Wswitch"
    switch (value) {  // Automatic bins need enumerators from -128 to 255: pass explicit bins to this point.
      case bounds.first... bounds.second:
        break;
    }
#pragma GCC diagnostic pop
  }
}

}  // namespace playtest::detail
