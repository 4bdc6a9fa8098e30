#include "agents/axi.hpp"

namespace playtest {

AxiMonitor::AxiMonitor(Component& parent, std::string name, Clock& clock, const BusPins& pins,
                       const AgentConfig& config, SourceLocation location)
    : AxiChecker{parent, std::move(name), clock, pins, config, false, location} {}

void AxiMonitor::publish_request(const AxiTransaction& request) { requested.write(request); }
void AxiMonitor::publish_completion(const AxiTransaction& transaction) { seen.write(transaction); }

AxiManager::AxiManager(Component& parent, std::string name, Clock& clock, const BusPins& pins,
                       const AgentConfig& config, SourceLocation location)
    : Component{parent, std::move(name), location},
      monitor{*this, "monitor", clock, pins, config, location},
      writes{*this, "writes", location},
      reads{*this, "reads", location},
      driver_{*this, monitor, [this](bool is_write, Random& timing) {
                auto& sequencer = is_write ? writes : reads;
                return sequencer.get_pending_count() < max_outstanding ? sequencer.start_request(timing)
                                                                       : nullptr;
              }} {
  configure_address_space(monitor.lane_count, monitor.get_address_width(), config);
  has_word_access_ = false;
  monitor.on_completion = [this](const AxiTransaction& transaction) {
    (transaction.write ? writes : reads).complete_request(transaction, transaction.id);
  };
}

TaskOf<std::optional<AxiTransaction>> AxiManager::execute(AxiTransaction request, SourceLocation location) {
  auto& sequencer = request.write ? writes : reads;
  return sequencer.execute(std::move(request), location);
}

Task AxiManager::transfer_bytes(bool is_write, std::uint64_t address, std::span<std::uint8_t> bytes,
                                SourceLocation location) {
  const detail::AxiAddressChannel& channel = is_write ? monitor.aw : monitor.ar;
  while (!bytes.empty()) {
    AxiTransaction request{is_write, address};
    // A short aligned access is a narrow transfer, so that it does not touch the neighbouring registers.
    const bool is_narrow = channel.size.exists() && bytes.size() < lane_count_ &&
                           std::has_single_bit(bytes.size()) && address % bytes.size() == 0;
    request.beat_size = static_cast<std::uint32_t>(is_narrow ? bytes.size() : lane_count_);
    const std::size_t skipped_count = address % request.beat_size;
    const std::size_t count =
        std::min({bytes.size(), 4096 - (address % 4096),
                  (std::size_t{request.beat_size} << channel.length.width()) - skipped_count});
    validate_address(address + count - 1, location);
    request.beat_count =
        static_cast<std::uint32_t>((skipped_count + count + request.beat_size - 1) / request.beat_size);
    if (is_write) {
      request.data.resize(request.get_byte_count());
      std::copy_n(bytes.begin(), count, &request.data[skipped_count]);
      if (count != request.data.size()) {
        request.strobes.resize(request.data.size());
        std::fill_n(&request.strobes[skipped_count], count, 1);
      }
    }
    const std::optional<AxiTransaction> result = co_await execute(std::move(request), location);
    if (!result) co_return;
    if (result->response != AxiResponse::okay) {
      fail({"AXI4 {} {:#x} returned {}, expected OKAY", location}, is_write ? "write to" : "read from",
           address, result->response == AxiResponse::slverr ? "SLVERR" : "DECERR");
    }
    if (!is_write) std::copy_n(&result->data[skipped_count], count, bytes.begin());
    address += count;
    bytes = bytes.subspan(count);
  }
}

Task AxiManager::write_bytes(std::uint64_t address, std::vector<std::uint8_t> bytes,
                             SourceLocation location) {
  co_await transfer_bytes(true, address, bytes, location);
}

TaskOf<std::vector<std::uint8_t>> AxiManager::read_bytes(std::uint64_t address, std::size_t count,
                                                         SourceLocation location) {
  std::vector<std::uint8_t> bytes(count);
  co_await transfer_bytes(false, address, bytes, location);
  co_return bytes;
}

Task AxiManager::wait_for_responses() {
  return join(writes.wait_for_responses(), reads.wait_for_responses());
}

Sequence<AxiTransaction> AxiManager::generate_random_requests(bool is_write) {
  Random stream{path() + (is_write ? ".random_writes" : ".random_reads")};
  const detail::AxiAddressChannel& channel = is_write ? monitor.aw : monitor.ar;
  while (channel.address.exists()) {
    AxiTransaction request{is_write};
    const bool has_partial_beats = !is_write || monitor.w.strobes.exists();
    request.beat_size = static_cast<std::uint32_t>(lane_count_);
    if (channel.size.exists() && has_partial_beats && stream.chance(percent(30)))
      request.beat_size >>= stream.range(0, std::countr_zero(lane_count_));
    const auto max_beat_count = static_cast<std::uint32_t>(std::min<std::uint64_t>(
        1ULL << channel.length.width(), get_max_random_size(4096) / request.beat_size));
    if (channel.burst.exists() && max_beat_count > 1 && stream.chance(percent(30)))
      request.burst = stream.pick({AxiBurst::fixed, AxiBurst::wrap});
    const std::uint32_t limit =
        std::min(max_beat_count, request.burst != AxiBurst::incr
                                     ? 16
                                     : stream.weighted<std::uint32_t>({{1, 4}, {4, 8}, {16, 7}, {256, 1}}));
    request.beat_count = request.burst == AxiBurst::wrap
                             ? std::bit_floor(stream.range(2U, limit))
                             : stream.pick({limit, stream.range(1U, limit), stream.range(1U, limit)});
    request.is_exclusive = channel.lock.exists() && request.beat_count == 1 && stream.chance(percent(10));
    request.address = draw_address(stream, request.get_byte_count(), request.beat_size);
    if (request.burst != AxiBurst::wrap && !request.is_exclusive && has_partial_beats &&
        stream.chance(percent(20)))
      request.address = (request.address + stream.below(request.beat_size)) & max_address_;
    request.id = stream.bits(std::min(channel.id.width(), stream.pick({1, 64})));
    request.cache = request.is_exclusive ? 0 : stream.pick<std::uint8_t>({0, 1, 2, 3, 0xf});
    request.protection = static_cast<std::uint8_t>(stream.bits(3));
    request.qos = static_cast<std::uint8_t>(stream.bits(4));
    if (is_write) {
      request.data.resize(request.get_byte_count());
      for (std::uint8_t& byte : request.data) byte = static_cast<std::uint8_t>(stream.bits());
      if (has_partial_beats && stream.chance(percent(25))) request.strobes.resize(request.data.size());
      for (std::uint8_t& strobe : request.strobes) strobe = stream.chance(percent(60)) ? 1 : 0;
    }
    co_yield request;
  }
}

void AxiManager::randomize_timing(bool has_delays) {
  idle(detail::draw_delay_probability(random, has_delays));
  stall(detail::draw_delay_probability(random, has_delays));
  max_outstanding = has_delays ? random.pick({1, 4, 16}) : 16;
}

Task AxiManager::generate_traffic() {
  return join(writes.run(generate_random_requests(true)), reads.run(generate_random_requests(false)));
}

AxiSubordinate::AxiSubordinate(Component& parent, std::string name, Clock& clock, const BusPins& pins,
                               Memory& memory, const AgentConfig& config, SourceLocation location)
    : AxiSubordinate{parent,
                     std::move(name),
                     clock,
                     pins,
                     [this, &memory](AxiTransaction& transaction) { access_memory(memory, transaction); },
                     config,
                     location} {}

AxiSubordinate::AxiSubordinate(Component& parent, std::string name, Clock& clock, const BusPins& pins,
                               std::function<void(AxiTransaction&)> responder, const AgentConfig& config,
                               SourceLocation location)
    : AxiMonitor{parent, std::move(name), clock, pins, config, location},
      AxiSubordinateDriver{*this, std::move(responder)} {}

}  // namespace playtest
