#include <playtest/systemc.hpp>

struct CosimulationBench : DemoBench {
  SystemC systemc{*this};
};

PLAYTEST(CosimulationBench, shares_time) {
  Task waiting = systemc.call([] { sc_core::wait(50, sc_core::SC_NS); });
  co_await waiting;
  check_equal(50_ns, now(), "the time");
}
