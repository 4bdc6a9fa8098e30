// Implicit conversions that fail the test instead of changing a value.
#pragma once

#include <concepts>
#include <functional>
#include <limits>
#include <type_traits>
#include <utility>

#include "playtest/component.hpp"

namespace playtest::detail {

/// The properties of an arithmetic type that a failure message states.
struct NumberFormat {
  int width;
  bool is_signed;
  bool is_floating_point;
};

[[noreturn]] void report_inexact_conversion(const Component& owner, const Fields& value, NumberFormat target);

/// A type other than `To` that converts to it implicitly.
template <class From, class To>
concept OtherConvertible = !std::same_as<From, To> && std::is_convertible_v<const From&, To>;

template <class To, class From>
constexpr bool is_representable(From value) {
  using Limits = std::numeric_limits<To>;
  if constexpr (std::is_integral_v<To> && std::is_integral_v<From>) {
    return std::cmp_greater_equal(+value, +Limits::min()) && std::cmp_less_equal(+value, +Limits::max());
  } else {
    // A long double holds every 64-bit integer. NaN converts to any floating-point type.
    const auto exact = static_cast<long double>(value);
    if (exact != exact) return Limits::has_quiet_NaN;  // NOLINT(misc-redundant-expression)
    if (std::is_integral_v<To> && (exact < Limits::lowest() || exact > Limits::max())) return false;
    return static_cast<long double>(static_cast<To>(value)) == exact;
  }
}

/// Converts `value` to a `To`. Fails in the name of `owner` if that would change a number.
template <class To, class From>
To convert_exactly(const Component& owner, const From& value) {
  if constexpr (std::is_arithmetic_v<To> && std::is_arithmetic_v<From>) {
    if (!is_representable<To>(value)) [[unlikely]] {
      report_inexact_conversion(owner, to_fields(value),
                                {std::is_same_v<To, bool> ? 1 : static_cast<int>(8 * sizeof(To)),
                                 std::is_signed_v<To>, std::is_floating_point_v<To>});
    }
    return static_cast<To>(value);
  } else if constexpr (std::is_arithmetic_v<To> && requires { +value; }) {
    // A port, an unscoped enum or another type with a conversion to a number.
    return convert_exactly<To>(owner, +value);
  } else if constexpr (is_optional<To> && is_optional<From>) {
    return value ? To{convert_exactly<typename To::value_type>(owner, *value)} : To{};
  } else if constexpr (is_optional<To> && requires { +value; }) {
    return convert_exactly<typename To::value_type>(owner, value);
  } else {
    return value;
  }
}

template <class Result, class Parameter>
std::remove_cvref_t<Parameter> deduce_parameter(const std::function<Result(Parameter)>&);

/// The parameter type of a function that has exactly one, and is neither overloaded nor a template.
template <class Function>
using ParameterOf = decltype(deduce_parameter(std::function{std::declval<std::decay_t<Function>>()}));

/// Whether passing an `Argument` to `Function` converts it to another arithmetic type.
template <class Function, class Argument>
concept ConvertingCall =
    std::is_arithmetic_v<ParameterOf<Function>> && OtherConvertible<Argument, ParameterOf<Function>>;

/// Calls `function(argument)`. Fails in the name of `owner` if the parameter cannot hold `argument`.
template <class Function, class Argument>
decltype(auto) invoke_exactly(const Component& owner, Function& function, const Argument& argument) {
  if constexpr (ConvertingCall<Function, Argument>) {
    // Returns by value, because the result may refer to the converted argument.
    return [&] { return function(convert_exactly<ParameterOf<Function>>(owner, argument)); }();
  } else {
    return std::invoke(function, argument);
  }
}

}  // namespace playtest::detail
