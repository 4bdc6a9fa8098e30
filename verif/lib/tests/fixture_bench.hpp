#pragma once

#include <Fixture.hpp>

#include "support.hpp"

namespace playtest::testing {

struct FixtureBench : Bench<Fixture> {
  Clock clk{*this, dut.clk_i};
  Reset rst{*this, clk, dut.rst_ni, Active::low};
};

}  // namespace playtest::testing
