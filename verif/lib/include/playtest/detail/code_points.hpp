// Sends a model's coverage points to the library, which reads their counters in place. Verilator lets
// VL_COVER_INSERT be replaced; its arguments after the counter are pairs of a key and a value.
#pragma once

#include <verilated_cov.h>

#include "playtest/detail/model.hpp"

namespace playtest::detail {

void set_code_point_key(CodePoint& point, const char* key, const char* value);
void set_code_point_key(CodePoint& point, const char* key, int value);

template <class Value, class... Rest>
void set_code_point_keys(CodePoint& point, const char* key, Value value, Rest... rest) {
  set_code_point_key(point, key, value);
  if constexpr (sizeof...(rest) > 0) set_code_point_keys(point, rest...);
}

}  // namespace playtest::detail

#undef VL_COVER_INSERT
#define VL_COVER_INSERT(context, name, counter, ...) \
  playtest::detail::set_code_point_keys(             \
      playtest::detail::get_code_points().emplace_back(playtest::detail::CodePoint{counter}), __VA_ARGS__)
