#include <playtest/report.hpp>

PLAYTEST(DemoBench, measures_latency) {
  const Time max_latency = setting("max_latency", 100_ns);  // --set max_latency=80ns
  time_limit(1_ms);
  co_await rst.pulse();
  const Time start_time = now();
  dut.req = true;
  co_await clk.until(dut.ack);
  const Time latency = now() - start_time;
  metric("latency_ps", static_cast<double>(latency.ps));
  check(latency <= max_latency, "latency {} exceeds {}", latency, max_latency);
}
