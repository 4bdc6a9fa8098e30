#include "agents/detail/handshake.hpp"

namespace playtest::detail {

HandshakeChecker::HandshakeChecker(const Component& owner, const char* rule, Pin valid_pin,
                                   const Pin& ready_pin, std::vector<Pin> control, Pin data)
    : valid{std::move(valid_pin)},
      ready{ready_pin.or_constant(1)},
      payload{std::move(control)},
      owner_{owner},
      rule_{rule},
      has_data_{data.exists()} {
  for (const Pin* pin : {&valid, &ready}) {
    if (pin->width() > 1) {
      refuse(
          {"{} must be 1 bit wide, got {}: select one bus with BusPins::select_lane", owner.get_location()},
          pin->get_name(), pin->width());
    }
  }
  payload.push_back(std::move(data));
  std::erase_if(payload, [](const Pin& pin) { return !pin.exists(); });
}

void HandshakeChecker::save_payload() {
  saved_words_.clear();
  for (const Pin& pin : payload) {
    for (int offset = 0; offset < pin.width(); offset += 64) saved_words_.push_back(pin.get_bits(offset));
  }
}

void HandshakeChecker::check_stability() const {
  if (!valid.is_high())
    owner_.fail({"{} was deasserted before the handshake ({})", owner_.get_location()}, valid.get_name(),
                rule_);
  const std::uint64_t* saved = saved_words_.data();
  for (const Pin& pin : payload) {
    for (int offset = 0; offset < pin.width(); offset += 64, ++saved) {
      const std::uint64_t word = pin.get_bits(offset);
      std::uint64_t difference = word ^ *saved;
      if (difference != 0 && has_data_ && &pin == &payload.back() && is_lane_active) {
        for (int bit = 0; bit < 64 && offset + bit < pin.width(); bit += 8) {
          if (!is_lane_active((offset + bit) / 8)) difference &= ~(0xffULL << bit);
        }
      }
      if (difference == 0) continue;
      owner_.fail({"{} changed before the handshake ({})\n  was {:#x}   is {:#x}{}", owner_.get_location()},
                  pin.get_name(), rule_, *saved, word,
                  pin.width() > 64 ? fmt::format("   from bit {}", offset) : "");
    }
  }
}

DependencyProbe::DependencyProbe(const Component& owner, const char* rule, Pin valid, std::string ready_name)
    : owner_{owner},
      rule_{rule},
      valid_{std::move(valid)},
      ready_name_{std::move(ready_name)},
      random_{owner.random.derive_stream(hash_string(0, valid_.get_name() + ready_name_))} {}

std::optional<bool> DependencyProbe::update(bool can_start) {
  constexpr std::uint32_t min_hold_cycles = 64;
  constexpr std::uint32_t hold_cycle_choices = 1024;
  constexpr std::uint32_t max_latency = 16;
  constexpr double conclusive_evidence = 1e11;
  const bool is_valid = valid_.is_high();
  if (state_ == State::inactive) {
    if (!is_armed_ || !can_start || is_valid) return std::nullopt;
    is_armed_ = false;
    state_ = State::holding;
    elapsed_cycles_ = 0;
    hold_cycles_ = min_hold_cycles + random_.below(hold_cycle_choices);
    return false;
  }
  ++elapsed_cycles_;
  if (state_ == State::holding) {
    if (is_valid) {
      // In the first cycles of the wait, VALID may still be a reaction to the earlier READY.
      if (elapsed_cycles_ > 2) evidence_ = 1;
      state_ = State::inactive;
      is_armed_ = evidence_ > 1;
      return std::nullopt;
    }
    if (elapsed_cycles_ < hold_cycles_) return false;
    state_ = State::released;
    elapsed_cycles_ = 0;
    return true;
  }
  if (!is_valid && elapsed_cycles_ < max_latency) return true;
  state_ = State::inactive;
  evidence_ = is_valid ? evidence_ * hold_cycle_choices / elapsed_cycles_ : 1;
  is_armed_ = is_valid;
  if (evidence_ > conclusive_evidence) {
    owner_.fail({"{} waits for {} ({})\n  it repeatedly stayed low for as long as {} was low, and then rose",
                 owner_.get_location()},
                valid_.get_name(), ready_name_, rule_, ready_name_);
  }
  return std::nullopt;
}

void require_inputs(const Component& agent, const std::vector<Pin>& pins) {
  for (const Pin& pin : pins) {
    if (pin.exists() && !pin.is_input()) {
      refuse({"{} must drive {}, which is not an input of the DUT: use the agent of the opposite role",
              agent.get_location()},
             agent.path(), pin.get_name());
    }
  }
}

}  // namespace playtest::detail
