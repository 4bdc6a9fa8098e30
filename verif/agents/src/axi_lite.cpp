#include "agents/axi_lite.hpp"

#include <cstring>

namespace playtest {

namespace {

AxiLiteTransfer to_lite_transfer(const AxiTransaction& transaction) {
  AxiLiteTransfer transfer{transaction.write,
                           transaction.address,
                           0,
                           0,
                           transaction.response,
                           transaction.response != AxiResponse::okay,
                           transaction.protection};
  std::ranges::copy(transaction.data, reinterpret_cast<std::uint8_t*>(&transfer.data));
  for (std::size_t lane = 0; lane < transaction.beat_size; ++lane) {
    if (transaction.strobes.empty() || transaction.strobes[lane] != 0) transfer.strobes |= 1U << lane;
  }
  return transfer;
}

}  // namespace

AxiLitePins::operator BusPins() const {
  return BusPins::from_list({{"awvalid", awvalid},
                             {"awready", awready},
                             {"awaddr", awaddr},
                             {"wvalid", wvalid},
                             {"wready", wready},
                             {"wdata", wdata},
                             {"wstrb", wstrb},
                             {"bvalid", bvalid},
                             {"bready", bready},
                             {"bresp", bresp},
                             {"arvalid", arvalid},
                             {"arready", arready},
                             {"araddr", araddr},
                             {"rvalid", rvalid},
                             {"rready", rready},
                             {"rdata", rdata},
                             {"rresp", rresp}});
}

AxiLiteMonitor::AxiLiteMonitor(Component& parent, std::string name, Clock& clock, const BusPins& pins,
                               const AgentConfig& config, SourceLocation location)
    : AxiChecker{parent, std::move(name), clock, pins, config, true, location} {}

void AxiLiteMonitor::publish_request(const AxiTransaction& request) {
  requested.write(to_lite_transfer(request));
}

void AxiLiteMonitor::publish_response_start(const AxiTransaction& transaction) {
  responded.write(to_lite_transfer(transaction));
}

void AxiLiteMonitor::publish_completion(const AxiTransaction& transaction) {
  seen.write(to_lite_transfer(transaction));
}

AxiLiteManager::AxiLiteManager(Component& parent, std::string name, Clock& clock, const BusPins& pins,
                               const AgentConfig& config, SourceLocation location)
    : Component{parent, std::move(name), location},
      monitor{*this, "monitor", clock, pins, config, location},
      writes{*this, "writes", location},
      reads{*this, "reads", location},
      driver_{*this, monitor,
              [this](bool is_write, Random& timing) { return fetch_request(is_write, timing); }} {
  configure_address_space(monitor.lane_count, monitor.get_address_width(), config);
  monitor.on_completion = [this](const AxiTransaction& transaction) {
    const AxiLiteTransfer transfer = to_lite_transfer(transaction);
    transfer.write ? writes.complete_request(transfer) : reads.complete_request(transfer);
  };
}

const AxiTransaction* AxiLiteManager::fetch_request(bool is_write, Random& timing) {
  AxiTransaction& request = requests_[is_write ? 1 : 0];
  if (is_write) {
    const AxiLiteWrite* item = writes.start_request(timing);
    if (item == nullptr) return nullptr;
    if (item->data > detail::make_low_mask(monitor.w.data.width()))
      refuse({"{}: the data {:#x} does not fit WDATA", get_location()}, path(), item->data);
    request.address = item->address;
    request.data.resize(lane_count_);
    request.strobes.resize(lane_count_);
    std::memcpy(request.data.data(), &item->data, lane_count_);
    for (std::size_t lane = 0; lane < lane_count_; ++lane) request.strobes[lane] = item->strobes >> lane & 1;
  } else {
    const std::uint64_t* address = reads.start_request(timing);
    if (address == nullptr) return nullptr;
    request.address = *address;
  }
  request.write = is_write;
  request.beat_size = static_cast<std::uint32_t>(lane_count_);
  request.protection = protection;
  return &request;
}

TaskOf<std::uint64_t> AxiLiteManager::access_word(WordAccess access, SourceLocation location) {
  auto request = access.write ? writes.execute({access.address, access.data, access.strobes}, location)
                              : reads.execute(access.address, location);
  const std::optional<AxiLiteTransfer> transfer = co_await request;
  if (transfer && transfer->error) {
    fail({"AXI4-Lite {} {:#x} returned {}, expected OKAY", location}, access.write ? "write to" : "read from",
         access.address, transfer->response == AxiResponse::slverr ? "SLVERR" : "DECERR");
  }
  co_return transfer ? transfer->data : 0;
}

Task AxiLiteManager::wait_for_responses() {
  return join(writes.wait_for_responses(), reads.wait_for_responses());
}

Sequence<AxiLiteWrite> AxiLiteManager::generate_random_writes() {
  Random stream{path() + ".random_writes"};
  while (monitor.aw.address.exists()) {
    AxiLiteWrite item{draw_address(stream, lane_count_, lane_count_), stream.bits(monitor.w.data.width())};
    if (monitor.w.strobes.exists() && stream.chance(percent(25)))
      item.strobes = static_cast<std::uint8_t>(stream.bits());
    co_yield item;
  }
}

Sequence<std::uint64_t> AxiLiteManager::generate_random_reads() {
  Random stream{path() + ".random_reads"};
  while (monitor.ar.address.exists()) co_yield draw_address(stream, lane_count_, lane_count_);
}

void AxiLiteManager::randomize_timing(bool has_delays) {
  idle(detail::draw_delay_probability(random, has_delays));
  stall(detail::draw_delay_probability(random, has_delays));
  protection = static_cast<std::uint8_t>(has_delays ? random.bits(3) : 0);
}

Task AxiLiteManager::generate_traffic() {
  return join(writes.run(generate_random_writes()), reads.run(generate_random_reads()));
}

AxiLiteSubordinate::AxiLiteSubordinate(Component& parent, std::string name, Clock& clock, const BusPins& pins,
                                       Memory& memory, const AgentConfig& config, SourceLocation location)
    : AxiLiteMonitor{parent, std::move(name), clock, pins, config, location},
      AxiSubordinateDriver{
          *this, [this, &memory](AxiTransaction& transaction) { access_memory(memory, transaction); }} {}

AxiLiteSubordinate::AxiLiteSubordinate(Component& parent, std::string name, Clock& clock, const BusPins& pins,
                                       std::function<void(AxiLiteTransfer&)> responder,
                                       const AgentConfig& config, SourceLocation location)
    : AxiLiteMonitor{parent, std::move(name), clock, pins, config, location},
      AxiSubordinateDriver{
          *this, [responder = std::move(responder)](AxiTransaction& transaction) {
            AxiLiteTransfer transfer = to_lite_transfer(transaction);
            responder(transfer);
            std::memcpy(transaction.data.data(), &transfer.data, transaction.data.size());
            const bool has_only_error_flag = transfer.error && transfer.response == AxiResponse::okay;
            transaction.response = has_only_error_flag ? AxiResponse::slverr : transfer.response;
          }} {}

}  // namespace playtest
