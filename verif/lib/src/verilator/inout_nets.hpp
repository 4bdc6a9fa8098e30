// Resolves the nets of `inout` ports between the DUT and the testbench.
#pragma once

#include <memory>

#include "playtest/detail/model.hpp"

namespace playtest::detail {

/// Returns a model that resolves the `inout` nets of `model` in each evaluation, or `model` if it has none.
std::unique_ptr<Model> resolve_inout_nets(std::unique_ptr<Model> model);

}  // namespace playtest::detail
