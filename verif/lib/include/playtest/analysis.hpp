/// @file
/// Analysis ports, which broadcast transactions from monitors to scoreboards and covergroups.
#pragma once

#include <concepts>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "playtest/component.hpp"
#include "playtest/detail/conversion.hpp"

namespace playtest {

namespace detail {
void log_transaction(const std::string& port, const Fields& item);
}

/// Broadcasts each written transaction to all subscribers, in zero simulated time. Not copyable.
template <class T>
class AnalysisPort {
 public:
  /// Creates a port that the transaction log lists as `<path of owner>.<name>`.
  AnalysisPort(const Component& owner, const std::string& name)
      : owner_{owner}, path_{owner.path().empty() ? name : owner.path() + "." + name} {}
  AnalysisPort(const AnalysisPort&) = delete;
  AnalysisPort& operator=(const AnalysisPort&) = delete;
  ~AnalysisPort() = default;

  /// Adds `subscriber`, which cannot be removed. Subscribers are called in connection order.
  void connect(std::function<void(const T&)> subscriber) { subscribers_.push_back(std::move(subscriber)); }
  /// Adds a `subscriber` whose parameter has another numeric type. An item that it cannot hold fails the
  /// test.
  template <detail::ConvertingCall<T> Subscriber>
  void connect(Subscriber subscriber) {
    subscribers_.emplace_back([&owner = owner_, subscriber](const T& item) mutable {
      detail::invoke_exactly(owner, subscriber, item);
    });
  }

  /// Passes `item` to every subscriber, and logs it if transaction logging is enabled.
  void write(const T& item) const {
    if (detail::scheduler_state.is_logging) [[unlikely]] {
      detail::log_transaction(path_, to_fields(item));
    }
    for (const auto& subscriber : subscribers_) subscriber(item);
  }
  /// Converts `item` to a `T`, and writes it. The test fails if the conversion would change a number.
  template <detail::OtherConvertible<T> Other>
  void write(const Other& item) const {
    write(detail::convert_exactly<T>(owner_, item));
  }

 private:
  const Component& owner_;
  std::string path_;
  std::vector<std::function<void(const T&)>> subscribers_;
};

/// An analysis port paired with a reference model. Create it with `port | model` and pass it to a scoreboard.
template <class Source, class Model>
struct Prediction {
  /// The port that supplies the model's inputs.
  AnalysisPort<Source>& source;
  /// Maps one input to an expected item, a `std::optional` of one, or a container of them.
  Model model;
};

/// Pairs `source` with the reference model `model`, which is copied and may keep state.
template <class Source, std::invocable<const Source&> Model>
Prediction<Source, Model> operator|(AnalysisPort<Source>& source, Model model) {
  return {source, std::move(model)};
}

}  // namespace playtest
