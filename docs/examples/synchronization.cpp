#include <playtest/synchronization.hpp>

Task send_items(Queue<int>& queue, Mutex& mutex) {
  const Mutex::Guard guard = co_await mutex.lock();
  for (int item = 0; item < 10; ++item) co_await queue.push(item);
}

Task receive_item(Queue<int>& queue) {
  const std::optional<int> item = co_await with_timeout(1_us, queue.pop());
  if (!item) fail("no item arrived within 1 us");
}
