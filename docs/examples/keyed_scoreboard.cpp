#include <playtest/keyed_scoreboard.hpp>

struct Reply {
  std::uint8_t id;
  std::uint32_t data;
};

struct ReorderingBench : DemoBench {
  AnalysisPort<Reply> expected{*this, "expected"};
  AnalysisPort<Reply> actual{*this, "actual"};
  KeyedScoreboard<Reply> board{*this, "board", &Reply::id, expected, actual};
};
