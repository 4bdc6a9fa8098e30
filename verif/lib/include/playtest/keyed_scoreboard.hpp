/// @file
/// A scoreboard for out-of-order responses.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <type_traits>
#include <utility>

#include "playtest/scoreboard.hpp"

namespace playtest {

/// Compares items in order within each key, and in any order between keys.
template <class T>
class KeyedScoreboard : public ScoreboardBase {
 public:
  /// Returns an item's key. A member pointer such as `&Reply::id` converts to it.
  using KeyFunction = std::function<std::uint64_t(const T&)>;

  /// Creates an unconnected scoreboard. Call `expect` and `observe` to supply items.
  KeyedScoreboard(Component& parent, std::string name, KeyFunction get_key,
                  SourceLocation location = SourceLocation::current())
      : ScoreboardBase{parent, std::move(name), location}, get_key_{std::move(get_key)} {}

  /// Observes the items of `actual`. Call `expect` to supply the expected ones.
  KeyedScoreboard(Component& parent, std::string name, KeyFunction get_key, AnalysisPort<T>& actual,
                  SourceLocation location = SourceLocation::current())
      : KeyedScoreboard{parent, std::move(name), std::move(get_key), location} {
    actual.connect([this](const T& item) { observe(item); });
  }
  /// Expects the predictions of `expected`, written as `port | model`. Call `observe` to supply the actual
  /// items.
  template <class Source, class Model>
  KeyedScoreboard(Component& parent, std::string name, KeyFunction get_key,
                  Prediction<Source, Model> expected, SourceLocation location = SourceLocation::current())
      : KeyedScoreboard{parent, std::move(name), std::move(get_key), location} {
    connect_prediction<T>(*this, std::move(expected));
  }
  /// Compares the items of `actual` with those of `expected`, which is an analysis port or `port | model`.
  template <class Expected>
  KeyedScoreboard(Component& parent, std::string name, KeyFunction get_key, Expected&& expected,
                  AnalysisPort<T>& actual, SourceLocation location = SourceLocation::current())
      : KeyedScoreboard{parent, std::move(name), std::move(get_key), location} {
    if constexpr (std::is_same_v<Expected, AnalysisPort<T>&>) {
      connect_expected_port(*this, expected, actual);
    } else {
      connect_prediction<T>(*this, std::forward<Expected>(expected));
    }
    actual.connect([this](const T& item) { observe(item); });
  }

  /// Queues `item` as expected under its key. Leave `source` at its default; predictions set it.
  void expect(const T& item, std::uint64_t source = no_source) {
    record_callback_clock();
    append_expected(item, source);
  }

  /// Compares `item` with the oldest expected item that has the same key.
  void observe(const T& item) {
    record_observed_clock();
    const std::uint64_t key = get_key_(item);
    const auto found = find_first_with_key(expected_, key);
    if (found == expected_.end()) {
      early_items_.emplace(key, item);
      return schedule_early_item_check();
    }
    const ExpectedEntry& pending = found->second;
    if (!count_match(pending.item, item))
      report_mismatch(to_fields(pending.item), to_fields(item), pending.source);
    if (--source_reference_counts_[pending.source] == 0) source_reference_counts_.erase(pending.source);
    const auto next = expected_.erase(found);
    if (next != expected_.end() && next->first == key) next->second.waiting_since = now();
  }

  /// Converts `item` to a `T`, and expects it. The test fails if the conversion would change a number.
  template <detail::OtherConvertible<T> Other>
  void expect(const Other& item, std::uint64_t source = no_source) {
    expect(detail::convert_exactly<T>(*this, item), source);
  }
  /// Converts `item` to a `T`, and observes it. The test fails if the conversion would change a number.
  template <detail::OtherConvertible<T> Other>
  void observe(const Other& item) {
    observe(detail::convert_exactly<T>(*this, item));
  }

  /// Returns the number of unmatched items, expected and observed.
  [[nodiscard]] std::size_t outstanding() const override { return expected_.size() + early_items_.size(); }
  /// Discards the expected items. Fails if the oldest of any key is overdue, or if an observed item is
  /// unmatched.
  void reset_phase() override {
    check_no_early_items();
    for (auto entry = expected_.begin(); entry != expected_.end();
         entry = expected_.upper_bound(entry->first))
      check_not_overdue(entry->second.waiting_since, to_fields(entry->second.item));
    expected_.clear();
    source_reference_counts_.clear();
  }
  /// Fails if any item is unmatched.
  void check_phase() override {
    check_no_early_items();
    if (!expected_.empty())
      report_missing(to_fields(expected_.begin()->second.item), expected_.begin()->second.source);
  }

 private:
  friend class ScoreboardBase;
  struct ExpectedEntry {
    T item;
    std::uint64_t source;
    // When the item was expected, or the previous item with its key matched.
    Time waiting_since;
  };

  void append_expected(const T& item, std::uint64_t source) {
    const std::uint64_t key = get_key_(item);
    if (const auto early = find_first_with_key(early_items_, key); early != early_items_.end()) {
      if (!count_match(item, early->second))
        report_mismatch(to_fields(item), to_fields(early->second), source);
      early_items_.erase(early);
    } else {
      expected_.emplace(key, ExpectedEntry{item, source, now()});
      ++source_reference_counts_[source];
    }
  }
  template <class Map>
  static typename Map::iterator find_first_with_key(Map& items, std::uint64_t key) {
    const auto found = items.lower_bound(key);
    return found != items.end() && found->first == key ? found : items.end();
  }
  [[nodiscard]] std::uint64_t get_oldest_source_index() const {
    return source_reference_counts_.empty() ? no_source : source_reference_counts_.begin()->first;
  }
  void check_no_early_items() const override {
    if (!early_items_.empty()) report_unexpected(to_fields(early_items_.begin()->second));
  }

  KeyFunction get_key_;
  std::multimap<std::uint64_t, ExpectedEntry> expected_;
  std::multimap<std::uint64_t, T> early_items_;
  std::map<std::uint64_t, std::size_t> source_reference_counts_;
};

}  // namespace playtest
