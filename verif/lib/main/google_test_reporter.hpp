// Makes a failed GoogleTest assertion in a testbench fail the run.
#pragma once

#include "playtest/run.hpp"

namespace playtest::detail {

/// Calls `run_test`. The first failed `EXPECT_*`, `ASSERT_*` or `ADD_FAILURE` on any thread ends the run as
/// `fail`, as does `GTEST_SKIP`.
RunResult run_test_with_google_assertions(const TestDefinition& test, const RunRequest& request);

}  // namespace playtest::detail
