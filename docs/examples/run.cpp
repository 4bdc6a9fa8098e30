#include <playtest/run.hpp>

// Only a custom main function or a unit test needs this header.
bool passes_with_seed(const TestDefinition& test, std::uint64_t seed) {
  return run_test(test, {.seed = seed}).verdict == Verdict::pass;
}
