// Compares the keys block with its reference model. The synchronizer may delay a press by one cycle.
#include <TetrisKeys.hpp>
#include <playtest/playtest.hpp>
#include "coverage/tetris/keys_coverage.hpp"
#include "models/tetris/keypad.hpp"
#include "sequences/tetris/contact_sequences.hpp"

namespace tetris {

using namespace playtest;

namespace {

inline constexpr int debounce_cycles = 27;  // DebounceCycles of the model TetrisKeys.
inline constexpr Time clock_period = 40_ns;
inline constexpr Time debounce_time = debounce_cycles * clock_period;
inline constexpr Time timing_margin = 2 * clock_period;

struct ClockedKeysBench : Bench<TetrisKeys> {
  Clock clk{*this, dut.clk_i, 25_MHz};
  Reset rst{*this, clk, dut.rst_ni, Active::low};
};

struct KeysBench : ClockedKeysBench {
  // The synchronizer may drop a bounce of one sample, which the model cannot predict.
  Buttons buttons{*this, "buttons", {&dut.contacts_i}, Bounce{3, debounce_time / 3, timing_margin}};
  KeysCoverage coverage{*this};
  Probability take_probability = percent(50);  // Of driving taken_i, per cycle.

  KeysBench() {
    clk.each_edge([this] { check_cycle(); });
  }
  void reset_phase() override {
    keypad_ = KeypadModel{debounce_cycles};
    still_pending_ = just_taken_ = late_ = maybe_late_ = 0;
  }

 private:
  void check_cycle() {
    const auto pending = static_cast<KeyMask>(dut.pending_o.bits());
    const KeyMask expected = keypad_.run_cycle(dut.contacts_i.bits());
    const KeyMask arrived = pending & ~still_pending_;
    check((still_pending_ & ~pending) == 0, "pending_o fell before taken_i acknowledged it: keys {:05b}",
          still_pending_ & ~pending);
    check((late_ & ~pending) == 0, "pending_o did not rise for a debounced press: keys {:05b}",
          late_ & ~pending);
    check((arrived & ~expected & ~maybe_late_) == 0, "pending_o rose without a debounced press: keys {:05b}",
          arrived);
    for (int key = 0; expected >> key != 0; ++key) {
      if ((expected >> key & 1) == 0) continue;
      const PressArrival arrival_if_free =
          (just_taken_ >> key & 1) != 0 ? PressArrival::previous_being_taken : PressArrival::nothing_pending;
      coverage.sample(
          {key, (still_pending_ >> key & 1) != 0 ? PressArrival::previous_pending : arrival_if_free});
    }
    late_ = expected & ~pending;
    maybe_late_ = expected & ~arrived;
    just_taken_ = pending & dut.taken_i.bits();
    still_pending_ = pending & ~just_taken_;
    dut.taken_i.set_bits(random.chance(take_probability) ? random.bits(key_count) : 0);
  }

  KeypadModel keypad_{debounce_cycles};
  KeyMask still_pending_ = 0;  // Pending in the last cycle, and not taken.
  KeyMask just_taken_ = 0;     // Pending in the last cycle, and taken.
  KeyMask late_ = 0;           // Expected in the last cycle, and not pending.
  KeyMask maybe_late_ = 0;     // As late_, or masked by an earlier press.
};

}  // namespace

PLAYTEST(KeysBench, debounces_to_one_press) {
  co_await rst.pulse();
  co_await buttons.run(generate_random_contacts(setting("changes", 300), debounce_time, timing_margin));
}

PLAYTEST(KeysBench, holds_press_until_taken) {
  take_probability = percent(2);
  co_await rst.pulse();
  co_await buttons.run(generate_random_contacts(setting("changes", 10'000), debounce_time, timing_margin));
}

PLAYTEST(KeysBench, ignores_glitches) {
  buttons.bounce = {};
  co_await rst.pulse();
  co_await buttons.run(generate_glitches(debounce_time, timing_margin));
}

// The synchronizer decides whether a press of exactly the debounce time counts, so the model cannot be used.
PLAYTEST(ClockedKeysBench, debounces_release_after_shortest_press, .seeds = 2) {
  constexpr KeyMask all_keys = (1 << key_count) - 1;
  const auto drive_for = [this](KeyMask contacts, int cycles) {
    dut.contacts_i.set_bits(contacts);
    dut.taken_i.set_bits(contacts ^ all_keys);
    return clk.cycles(cycles);
  };
  co_await rst.pulse();
  for (int iteration = 0; iteration < 20; ++iteration) {
    co_await drive_for(all_keys, debounce_cycles);
    co_await drive_for(0, debounce_cycles + 2);
    co_await drive_for(all_keys, 2 * debounce_cycles);
    check_equal(all_keys, dut.pending_o.bits(), "pending_o after the second press");
    co_await drive_for(0, 2 * debounce_cycles);
  }
}

PLAYTEST(KeysBench, reset_clears_pending_presses) {
  take_probability = percent(0);
  buttons.bounce = {};
  co_await rst.pulse();
  for (const Time held :
       {debounce_time / 2, 2 * debounce_time, debounce_time - timing_margin, 2 * debounce_time}) {
    co_await buttons.send({0b11111, held});
    co_await rst.pulse();
  }
  co_await buttons.send({0, 2 * debounce_time});
}

}  // namespace tetris
