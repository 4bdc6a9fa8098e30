#include "playtest/systemc.hpp"

#include <algorithm>
#include <cstring>
#include <memory>

#include "playtest/tlm.hpp"

// The SystemC library references sc_main, but a bench executable has its own main.
extern "C" [[gnu::weak]] int sc_main(int /*argc*/, char** /*argv*/) { return 1; }

namespace playtest {

using namespace sc_core;

namespace {
constexpr unsigned word_bytes = 4;
}

SystemC::SystemC(Component& parent, SourceLocation location) : Component{parent, "systemc", location} {
  // A context cannot be restarted, or destroyed while its threads wait, so each run leaks its own.
  static auto& contexts = *new std::vector<sc_simcontext*>;
  sc_curr_simcontext = sc_default_global_context = contexts.emplace_back(new sc_simcontext);
  sc_report_handler::set_actions(SC_FATAL, SC_THROW);
  sc_report_handler::set_actions(SC_ID_NO_SC_START_ACTIVITY_, SC_DO_NOTHING);
}

void SystemC::post_action(std::function<void()> action) {
  pending_actions_.push_back(std::move(action));
  action_posted_.notify();
}

Task SystemC::wait_for_action() {
  if (pending_actions_.empty()) co_await action_posted_.wait(get_location());
}

void SystemC::advance_to_current_time() {
  try {
    // No event is pending before now(), so this only advances SystemC's time.
    if (now().ps > sc_time_stamp().value()) sc_start(sc_time::from_value(now().ps) - sc_time_stamp());
    if (sc_get_status() == SC_ELABORATION) sc_start(SC_ZERO_TIME);
    while (!sc_end_of_simulation_invoked() &&
           (!pending_actions_.empty() || sc_pending_activity_at_current_time())) {
      for (const auto& action : std::exchange(pending_actions_, {})) action();
      sc_start(SC_ZERO_TIME);
    }
  } catch (const sc_report& report) {
    fail({"SystemC reports: {}", get_location()}, report.what());
  }
  if (sc_end_of_simulation_invoked()) fail({"sc_stop was called before the test had ended", get_location()});
}

Task SystemC::run_phase() {
  if (sc_time{1, SC_NS}.value() != 1'000) {
    refuse({"the SystemC time resolution must be 1 ps", get_location()});
  }
  for (;;) {
    advance_to_current_time();
    if (sc_pending_activity()) {
      const Time duration{sc_time_to_pending_activity().value()};
      co_await race(wait_for_action(), delay(duration, get_location()));
    } else {
      co_await wait_for_action();
    }
  }
}

Task SystemC::call(std::function<void()> function) {
  // The thread continues if the task is cancelled.
  const auto done = std::make_shared<Event>("the end of a SystemC thread");
  const auto thread = [function = std::move(function), done] {
    function();
    done->notify();
  };
  post_action([thread] { sc_spawn(thread); });
  co_await done->wait(get_location());
}

void SystemC::await(Task task) {
  sc_event done;
  background(run_and_notify(std::move(task), done), sc_get_current_process_handle().name(), get_location());
  wait(done);
}

Task SystemC::run_and_notify(Task task, sc_event& done) {
  co_await task;
  post_action([&done] { done.notify(SC_ZERO_TIME); });
}

void transport(tlm::tlm_initiator_socket<>& socket, tlm::tlm_command command, std::uint64_t address,
               std::span<std::uint32_t> words, TlmBurst burst) {
  tlm::tlm_generic_payload payload;
  payload.set_command(command);
  payload.set_address(address);
  payload.set_data_ptr(reinterpret_cast<unsigned char*>(words.data()));
  payload.set_data_length(words.size_bytes());
  payload.set_streaming_width(burst == TlmBurst::fixed ? word_bytes : words.size_bytes());
  sc_time delay;
  socket->b_transport(payload, delay);
  if (delay != SC_ZERO_TIME) wait(delay);
  if (payload.is_response_error()) {
    fail("{}: TLM transaction at {:#x} returned {}", socket.name(), address, payload.get_response_string());
  }
}

void serve_words(tlm::tlm_generic_payload& payload,
                 const std::function<tlm::tlm_response_status(std::uint64_t, std::uint32_t&)>& serve) {
  const unsigned length = payload.get_data_length();
  const unsigned width = payload.get_streaming_width();
  tlm::tlm_response_status status = tlm::TLM_OK_RESPONSE;
  if (payload.get_command() == tlm::TLM_IGNORE_COMMAND) return payload.set_response_status(status);
  if (payload.get_address() % word_bytes != 0) status = tlm::TLM_ADDRESS_ERROR_RESPONSE;
  if (length % word_bytes != 0 || width % word_bytes != 0 || width == 0)
    status = tlm::TLM_BURST_ERROR_RESPONSE;
  if (payload.get_byte_enable_ptr() != nullptr) status = tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE;
  for (unsigned byte_offset = 0; byte_offset < length && status == tlm::TLM_OK_RESPONSE;
       byte_offset += word_bytes) {
    std::uint32_t word = 0;
    if (payload.is_write()) std::memcpy(&word, payload.get_data_ptr() + byte_offset, word_bytes);
    status = serve(payload.get_address() + (byte_offset % width), word);
    if (payload.is_read()) std::memcpy(payload.get_data_ptr() + byte_offset, &word, word_bytes);
  }
  payload.set_response_status(status);
}

TlmToAgents::TlmToAgents(const sc_module_name& name, SystemC& systemc) : sc_module{name}, systemc_{systemc} {
  socket.register_b_transport(this, &TlmToAgents::b_transport);
}

void TlmToAgents::map(tlm::tlm_command command, std::uint64_t base, std::uint64_t byte_count,
                      Handler handler) {
  for (const AddressMapping& other : mappings_) {
    if (other.command == command && base < other.base + other.byte_count && other.base < base + byte_count) {
      refuse("{}: the address ranges at {:#x} and {:#x} overlap", name(), other.base, base);
    }
  }
  mappings_.push_back({command, base, byte_count, std::move(handler)});
}

void TlmToAgents::map_source(std::uint64_t address, Sequencer<std::uint32_t>& source) {
  map(tlm::TLM_WRITE_COMMAND, address, word_bytes, [&source](auto, auto& word) { return source.send(word); });
}

void TlmToAgents::map_sink(std::uint64_t address, AnalysisPort<std::uint32_t>& items) {
  ReadFifo& fifo = read_fifos_.emplace_back();
  items.connect([&fifo](std::uint32_t item) {
    fifo.items.push_back(item);
    fifo.item_added.notify();
  });
  map(tlm::TLM_READ_COMMAND, address, word_bytes, [&fifo](auto, auto& word) { return pop_word(fifo, word); });
}

Task TlmToAgents::store_read_data(TaskOf<std::uint32_t> read, std::uint32_t& word) { word = co_await read; }

Task TlmToAgents::pop_word(ReadFifo& fifo, std::uint32_t& word) {
  while (fifo.items.empty()) co_await fifo.item_added.wait();
  word = fifo.items.front();
  fifo.items.pop_front();
}

void TlmToAgents::b_transport(tlm::tlm_generic_payload& payload, sc_time& delay) {
  // Synchronizes with a temporally decoupled initiator before the access.
  if (delay != SC_ZERO_TIME) wait(std::exchange(delay, SC_ZERO_TIME));
  serve_words(payload, [&](std::uint64_t address, std::uint32_t& word) {
    const auto mapping = std::ranges::find_if(mappings_, [&](const AddressMapping& candidate) {
      return candidate.command == payload.get_command() && address - candidate.base < candidate.byte_count;
    });
    if (mapping == mappings_.end()) return tlm::TLM_ADDRESS_ERROR_RESPONSE;
    systemc_.await(mapping->handler(static_cast<std::uint32_t>(address - mapping->base), word));
    return tlm::TLM_OK_RESPONSE;
  });
}

Task TlmInitiator::write(std::uint32_t address, std::uint32_t data) {
  co_await execute_transaction(tlm::TLM_WRITE_COMMAND, address, data);
}

TaskOf<std::uint32_t> TlmInitiator::read(std::uint32_t address) {
  return execute_transaction(tlm::TLM_READ_COMMAND, address, 0);
}

TaskOf<std::uint32_t> TlmInitiator::execute_transaction(tlm::tlm_command command, std::uint32_t address,
                                                        std::uint32_t word) {
  const auto data = std::make_shared<std::uint32_t>(word);
  Task thread =
      systemc_.call([this, command, address, data] { transport(socket, command, address, {data.get(), 1}); });
  co_await thread;
  co_return *data;
}

}  // namespace playtest
