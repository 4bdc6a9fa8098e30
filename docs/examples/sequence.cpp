#include <playtest/sequence.hpp>

Sequence<int> count_up(int first, int last) {
  for (int value = first; value <= last; ++value) co_yield value;
}

Task send_by_priority(Sequencer<int>& sequencer) {
  sequencer.set_arbitration(Arbitration::priority);
  Task bulk = sequencer.run(count_up(0, 99));
  Task urgent = sequencer.send(255, /*priority=*/2);
  co_await join(std::move(bulk), std::move(urgent));
}
