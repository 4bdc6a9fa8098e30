// Support code for the hand-written baselines: arguments, random numbers and result reporting. With BARE_LOOP
// defined, a harness drives its stimulus without a reference model, comparison or coverage.
#pragma once

#include <verilated.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <random>

namespace harness {

#ifdef BARE_LOOP
inline constexpr bool checking = false;
#else
inline constexpr bool checking = true;
#endif

struct Run {
  Run(int argc, char** argv) {
    if (argc != 3) report_failure("usage: SIZE SEED");
    size = std::strtoll(argv[1], nullptr, 10);
    random.seed(std::strtoull(argv[2], nullptr, 10));
    context.threads(1);
  }

  /// Returns a uniform value in [low, high]. It has the signature of playtest::Random::range, so that
  /// stimulus templates accept either generator.
  int range(int low, int high) { return std::uniform_int_distribution{low, high}(random); }
  bool draw_chance(int percentage) { return range(0, 99) < percentage; }

  [[noreturn]] void report_failure(const char* message) const {
    std::printf("FAIL at cycle %llu: %s\n", static_cast<unsigned long long>(cycles), message);
    std::exit(1);
  }

  /// Prints the cycle count, and the count of bins hit so that the compiler cannot remove the sampling.
  template <class Counters>
  int report_results(const Counters& bins) const {
    int hit_count = 0;
    for (const auto count : bins) hit_count += count != 0 ? 1 : 0;
    std::printf("bins hit %d\ncycles %llu\n", hit_count, static_cast<unsigned long long>(cycles));
    return 0;
  }

  VerilatedContext context;
  std::mt19937_64 random;
  std::int64_t size = 0;
  std::uint64_t cycles = 0;  // Cycles of the fastest clock.
};

}  // namespace harness
