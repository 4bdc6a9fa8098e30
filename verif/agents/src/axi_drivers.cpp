#include "agents/detail/axi_drivers.hpp"

#include <cstring>

namespace playtest::detail {

namespace {

/// Drives one beat of `transaction` on `data`. The byte lanes outside the beat are random.
void drive_beat_data(const AxiChecker& bus, const Pin& data, const AxiTransaction& transaction,
                     std::uint32_t index, Random& random) {
  const auto [first_lane, skipped_count] = bus.get_beat_lanes(transaction, index);
  const std::uint8_t* bytes = &transaction.data[(std::size_t{index} * transaction.beat_size) + skipped_count];
  const std::size_t count = transaction.beat_size - skipped_count;
  if (count == bus.lane_count) return data.write_bytes(bytes);
  std::array<std::uint64_t, 16> words;
  for (std::size_t word = 0; 8 * word < bus.lane_count; ++word) words[word] = random.bits();
  auto* lanes = reinterpret_cast<std::uint8_t*>(words.data());
  std::memcpy(lanes + first_lane + skipped_count, bytes, count);
  data.write_bytes(lanes);
}

}  // namespace

AxiManagerDriver::AxiManagerDriver(Component& owner, AxiChecker& bus, RequestSource fetch_request)
    : owner_{owner},
      bus_{bus},
      fetch_request_{std::move(fetch_request)},
      aw_{{owner, bus.aw.handshake}},
      ar_{{owner, bus.ar.handshake}},
      w_{owner, bus.w.handshake},
      b_{owner, bus.b.handshake.valid, bus.b.handshake.ready},
      r_{owner, bus.r.handshake.valid, bus.r.handshake.ready},
      idle_data_random_{owner.random.derive_stream(1)} {
  require_inputs(owner, {bus.aw.handshake.valid, bus.w.handshake.valid, bus.ar.handshake.valid});
  if (bus.b.handshake.ready.exists()) b_.wait_for_valid(axi_dependency_rule);
  if (bus.r.handshake.ready.exists()) r_.wait_for_valid(axi_dependency_rule);
  bus.on_reset = [this] {
    aw_.request = ar_.request = nullptr;
    write_data_.clear();
    for (ValidDriver* valid : {&aw_.valid, &ar_.valid, &w_}) valid->reset();
    b_.reset();
    r_.reset();
  };
  bus.get_clock().add_agent_callback([this] { drive_cycle(); });
}

void AxiManagerDriver::set_idle_probability(Probability probability) {
  for (ValidDriver* valid : {&aw_.valid, &ar_.valid, &w_}) valid->set_idle_probability(probability);
}

void AxiManagerDriver::set_stall_probability(Probability probability) {
  b_.stall_probability = r_.stall_probability = probability;
}

void AxiManagerDriver::drive_cycle() {
  const bool is_data_stalled = w_.is_stalled();
  if (w_.is_asserted() && !is_data_stalled &&
      ++write_data_.front().beat_index == write_data_.front().write.beat_count)
    write_data_.pop_front();
  // An AXI4 write address may run ahead of the data of earlier bursts.
  drive_address(aw_, bus_.aw, write_data_.size() < (bus_.is_lite ? 1 : 4));
  drive_address(ar_, bus_.ar, true);
  const bool has_data = !write_data_.empty();
  if (!is_data_stalled && w_.offer_item(has_data, has_data ? write_data_.front().timing : idle_data_random_))
    drive_write_beat(write_data_.front());
  b_.drive_cycle();
  r_.drive_cycle();
}

void AxiManagerDriver::drive_address(AddressDriver& driver, const AxiAddressChannel& channel,
                                     bool can_start) {
  if (driver.valid.is_stalled()) return;
  if (driver.valid.is_asserted()) driver.request = nullptr;
  if (driver.request == nullptr && can_start &&
      (driver.request = fetch_request_(&driver == &aw_, driver.timing)) != nullptr) {
    validate_request(*driver.request, channel);
    if (driver.request->write) write_data_.push_back({*driver.request, driver.timing.derive_stream(1)});
  }
  if (!driver.valid.offer_item(driver.request != nullptr, driver.timing)) return;
  const AxiTransaction& request = *driver.request;
  channel.address.set(request.address);
  channel.length.set(request.beat_count - 1);
  channel.size.set(std::countr_zero(request.beat_size));
  channel.burst.set(static_cast<std::uint64_t>(request.burst));
  channel.id.set(request.id);
  channel.lock.set(request.is_exclusive ? 1 : 0);
  channel.cache.set(request.cache);
  channel.protection.set(request.protection);
  channel.qos.set(request.qos);
  channel.region.set(request.region);
  channel.user.set(request.user);
}

void AxiManagerDriver::validate_request(const AxiTransaction& request,
                                        const AxiAddressChannel& channel) const {
  const auto fits_pin = [](const Pin& pin, std::uint64_t value) {
    return value <= make_low_mask(pin.width());
  };
  const char* violation = bus_.find_request_violation(request);
  if (request.write != (&channel == &bus_.aw))
    violation = "a write must run on `writes`, and a read on `reads`";
  if (!channel.address.exists() || !fits_pin(channel.address, request.address) ||
      !fits_pin(channel.id, request.id) || !fits_pin(channel.length, request.beat_count - 1ULL) ||
      (request.is_exclusive && !channel.lock.exists()) ||
      (request.beat_size != bus_.lane_count && !channel.size.exists()) ||
      (request.burst != AxiBurst::incr && !channel.burst.exists()) ||
      (!bus_.w.strobes.exists() && std::ranges::count(request.strobes, 0) != 0)) {
    violation = "the bus lacks a pin for the request, or the pin is too narrow";
  }
  if (request.write && (request.data.size() != request.get_byte_count() ||
                        (!request.strobes.empty() && request.strobes.size() != request.data.size()))) {
    violation = "data and strobes must have beat_count * beat_size elements";
  }
  if (violation != nullptr)
    refuse({"{}: {}\n  {}", owner_.get_location()}, owner_.path(), violation, request);
}

void AxiManagerDriver::drive_write_beat(WriteData& burst) {
  const AxiTransaction& write = burst.write;
  const AxiDataChannel& channel = bus_.w;
  drive_beat_data(bus_, channel.data, write, burst.beat_index, burst.timing);
  const auto [first_lane, skipped_count] = bus_.get_beat_lanes(write, burst.beat_index);
  std::array<std::uint64_t, 2> strobes{~0ULL, ~0ULL};
  if (!write.strobes.empty() || write.beat_size - skipped_count != bus_.lane_count) {
    strobes = {};
    for (std::size_t offset = skipped_count; offset < write.beat_size; ++offset) {
      if (write.strobes.empty() ||
          write.strobes[(std::size_t{burst.beat_index} * write.beat_size) + offset] != 0)
        strobes[(first_lane + offset) / 64] |= 1ULL << ((first_lane + offset) % 64);
    }
  }
  for (int offset = 0; offset < channel.strobes.width(); offset += 64)
    channel.strobes.set_bits(offset, strobes[offset / 64]);
  channel.last.set(burst.beat_index + 1 == write.beat_count ? 1 : 0);
  channel.id.set(write.id);
  channel.user.set(0);
}

AxiSubordinateDriver::AxiSubordinateDriver(AxiChecker& bus, Responder responder)
    : bus_{bus},
      responder_{std::move(responder)},
      aw_{bus, bus.aw.handshake.valid, bus.aw.handshake.ready},
      w_{bus, bus.w.handshake.valid, bus.w.handshake.ready},
      ar_{bus, bus.ar.handshake.valid, bus.ar.handshake.ready},
      data_probe_{bus, axi_dependency_rule, bus.w.handshake.valid, bus.aw.handshake.ready.get_name()},
      address_probe_{bus, axi_dependency_rule, bus.aw.handshake.valid, bus.w.handshake.ready.get_name()},
      b_{bus, bus.b.handshake},
      r_{bus, bus.r.handshake} {
  require_inputs(bus, {bus.b.handshake.valid, bus.r.handshake.valid});
  for (ReadyDriver* ready : {&aw_, &w_, &ar_}) ready->wait_for_valid(axi_dependency_rule);
  bus.on_request = [this](const AxiTransaction& request) { queue_response(request); };
  bus.on_reset = [this] {
    write_responses_.clear();
    read_responses_.clear();
    reservations_.clear();
    b_.reset();
    r_.reset();
    for (ReadyDriver* ready : {&aw_, &w_, &ar_}) ready->reset();
    data_probe_.reset();
    address_probe_.reset();
  };
  bus.get_clock().add_agent_callback([this] { drive_cycle(); });
}

void AxiSubordinateDriver::stall(Probability probability) {
  for (ReadyDriver* ready : {&aw_, &w_, &ar_}) ready->stall_probability = probability;
  data_probe_.reset();
  address_probe_.reset();
}

void AxiSubordinateDriver::idle(Probability probability) {
  b_.set_idle_probability(probability);
  r_.set_idle_probability(probability);
}

void AxiSubordinateDriver::randomize_timing(bool has_delays) {
  randomize_responses(bus_.random, has_delays, true);
  idle(draw_delay_probability(bus_.random, has_delays));
  reorders_responses_ = has_delays;
}

void AxiSubordinateDriver::queue_response(const AxiTransaction& request) {
  AxiTransaction& response =
      (request.write ? write_responses_ : read_responses_).emplace_back(PendingResponse{request}).transaction;
  response.data.resize(request.get_byte_count());
  if (draw_error(request.address, bus_.random)) response.response = AxiResponse::slverr;
  responder_(response);
  if (response.data.size() != request.get_byte_count())
    refuse({"{}: the responder must not resize the data", bus_.get_location()}, bus_.path());
}

void AxiSubordinateDriver::access_memory(Memory& memory, AxiTransaction& transaction) {
  if (transaction.response != AxiResponse::okay) return;
  if (transaction.is_exclusive) {
    const AddressRange range{transaction.address, transaction.get_byte_count()};
    const auto old = std::ranges::find(reservations_, transaction.id, &Reservation::id);
    const bool is_reserved =
        old != reservations_.end() && old->range.base == range.base && old->range.size == range.size;
    if (transaction.write && !is_reserved) return;
    if (old != reservations_.end()) reservations_.erase(old);
    if (!transaction.write) reservations_.push_back({transaction.id, range});
    transaction.response = AxiResponse::exokay;
  }
  // An INCR burst is one run of consecutive addresses.
  const std::uint32_t run_count = transaction.burst == AxiBurst::incr ? 1 : transaction.beat_count;
  const std::size_t run_size = transaction.data.size() / run_count;
  for (std::uint32_t run = 0; run < run_count; ++run) {
    const std::size_t skipped_count = bus_.get_beat_lanes(transaction, run).skipped_count;
    const std::uint64_t address =
        (transaction.get_beat_address(run) & ~(transaction.beat_size - 1ULL)) + skipped_count;
    const std::size_t first_index = (run * run_size) + skipped_count;
    const std::span bytes{&transaction.data[first_index], run_size - skipped_count};
    if (!transaction.write) {
      memory.read_bytes(address, bytes, bus_.get_location());
    } else if (transaction.strobes.empty() && reservations_.empty()) {
      memory.write_bytes(address, bytes);
    } else {
      for (std::size_t offset = 0; offset < bytes.size(); ++offset) {
        if (!transaction.strobes.empty() && transaction.strobes[first_index + offset] == 0) continue;
        memory.write(address + offset, bytes[offset]);
        std::erase_if(reservations_,
                      [&](const Reservation& other) { return other.range.contains(address + offset); });
      }
    }
  }
}

void AxiSubordinateDriver::drive_cycle() {
  std::optional<bool> address_ready;
  std::optional<bool> data_ready;
  if (aw_.stall_probability.value > 0 && aw_.stall_probability.value < 1) {
    const bool is_matched = bus_.are_write_channels_matched();
    if (bus_.b.handshake.valid.is_high() && bus_.b.handshake.ready.is_high()) {
      data_probe_.rearm();
      address_probe_.rearm();
    }
    address_ready = data_probe_.update(is_matched && bus_.aw.handshake.get_stall_count() != 0);
    data_ready = address_probe_.update(is_matched && bus_.w.handshake.get_stall_count() != 0);
  }
  aw_.drive_cycle(address_ready);
  w_.drive_cycle(data_ready);
  ar_.drive_cycle();
  drive_response(b_, write_responses_, bus_.b);
  drive_response(r_, read_responses_, bus_.r);
}

void AxiSubordinateDriver::drive_response(ValidDriver& valid, std::deque<PendingResponse>& queue,
                                          const AxiDataChannel& channel) {
  if (valid.is_stalled() || !valid.offer_item(!queue.empty(), bus_.random)) return;
  auto entry = queue.begin();
  if (reorders_responses_) {
    const std::uint64_t id = queue[bus_.random.below(queue.size())].transaction.id;
    while (entry->transaction.id != id) ++entry;
  }
  const AxiTransaction& transaction = entry->transaction;
  if (!transaction.write) drive_beat_data(bus_, channel.data, transaction, entry->beat_index, bus_.random);
  const bool is_last = transaction.write || ++entry->beat_index == transaction.beat_count;
  channel.id.set(transaction.id);
  channel.response.set(static_cast<std::uint64_t>(transaction.response));
  channel.last.set(is_last ? 1 : 0);
  channel.user.set(0);
  if (!is_last) return;
  for (; entry != queue.begin(); --entry) *entry = std::move(*(entry - 1));
  queue.pop_front();
}

}  // namespace playtest::detail
