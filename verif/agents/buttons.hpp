// An asynchronous driver of push buttons, with contact bounce.
#pragma once

#include <playtest/analysis.hpp>
#include <playtest/clock.hpp>
#include <playtest/sequence.hpp>

namespace playtest {

/// The sequence item of `Buttons`: which buttons are pressed, and for how long.
struct ButtonState {
  /// A mask in which bit n is set if button n is pressed.
  std::uint64_t held = 0;
  /// The duration of the state, from the end of the contact bounce.
  Time lasts{};
};

/// The contact bounce that follows each change of state. The default is no bounce.
struct Bounce {
  /// The maximum number of bounces. In each, the contacts return to the previous state and back.
  int most = 0;
  /// The maximum duration of each level during the bounce.
  Time longest{};
  /// The minimum duration of each level during the bounce.
  Time shortest{1};
};

/// Drives up to 64 push buttons with contact bounce. Their edges are asynchronous to every clock.
class Buttons : public Driver<ButtonState> {
 public:
  /// Assigns one button to each bit of `ports`, from bit 0 of the first port. `active` is the level of a
  /// pressed button. All buttons start released.
  Buttons(Component& parent, std::string name, std::vector<InputPort*> ports, Bounce initial_bounce = {},
          Active active = Active::high, SourceLocation location = SourceLocation::current())
      : Driver{parent, std::move(name), location},
        bounce{initial_bounce},
        ports_{std::move(ports)},
        active_{active} {
    for (const InputPort* port : ports_) button_count_ += port->width();
    if (button_count_ > 64) refuse("{}: at most 64 buttons are supported, got {}", path(), button_count_);
    set_contacts(0);
  }

  /// The contact bounce of later items. A test may change it.
  Bounce bounce;
  /// Publishes each state when its contact bounce has ended.
  AnalysisPort<ButtonState> seen{*this, "seen"};

  /// Presses exactly the buttons in the mask `buttons` for `hold`, then releases all of them for `gap`.
  Task press(std::uint64_t buttons, Time hold, Time gap,
             SourceLocation location = SourceLocation::current()) {
    return run(each_of(std::array{ButtonState{buttons, hold}, ButtonState{0, gap}}), 1, location);
  }
  /// Returns the mask of the most recently driven state, without contact bounce.
  [[nodiscard]] std::uint64_t get_pressed_mask() const { return pressed_mask_; }

 protected:
  /// Drives `state` with contact bounce. A mask bit without a button is a configuration error.
  Task drive(const ButtonState& state) override {
    if (state.held > detail::make_low_mask(button_count_)) {
      refuse("{}: button mask {:#b} exceeds the {} buttons", path(), state.held, button_count_);
    }
    Random bounce_random = item_random();
    std::uint64_t bouncing_mask = std::exchange(pressed_mask_, state.held) ^ state.held;
    const auto draw_duration = [&] {
      return Time{bounce_random.range<std::uint64_t>(bounce.shortest.ps, bounce.longest.ps)};
    };
    set_contacts(pressed_mask_);
    for (int remaining = bouncing_mask == 0 ? 0 : bounce_random.range(0, bounce.most); remaining > 0;
         --remaining) {
      co_await delay(draw_duration());
      set_contacts(pressed_mask_ ^ bouncing_mask);
      co_await delay(draw_duration());
      set_contacts(pressed_mask_);
      if (const std::uint64_t subset = bouncing_mask & bounce_random.bits()) {
        bouncing_mask = subset;  // The other contacts have settled.
      }
    }
    seen.write(state);
    co_await delay(state.lasts);
  }

 private:
  void set_contacts(std::uint64_t closed_mask) {
    std::uint64_t levels = active_ == Active::high ? closed_mask : ~closed_mask;
    for (InputPort* port : ports_) {
      port->set_bits(levels & detail::make_low_mask(port->width()));
      levels >>= port->width() % 64;
    }
  }

  std::vector<InputPort*> ports_;
  Active active_;
  int button_count_ = 0;
  std::uint64_t pressed_mask_ = 0;
};

}  // namespace playtest
