// JSON serialization of items: a struct is an object, a container an array, an enum a name, and an empty
// optional null.
#pragma once

#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "playtest/detail/item.hpp"

namespace playtest::detail {

using Json = nlohmann::ordered_json;

inline bool is_enumerator(std::string_view name) { return std::isdigit(name.front()) == 0; }

class JsonWriter final : public Archive {
 public:
  /// Thrown for an item with more than `max_element_count` elements, such as an image.
  struct ItemTooLarge {};

  explicit JsonWriter(Json& root) : stack_{&root} {}

  void visit_bool(bool& value) override { get_node() = value; }
  void visit_integer(__int128_t& value, __int128_t /*lowest*/, __int128_t /*highest*/, Names names) override {
    const auto unsigned_value = static_cast<std::uint64_t>(value);
    if (value < 0) {
      get_node() = static_cast<std::int64_t>(value);
    } else if (unsigned_value < names.size() && is_enumerator(names[unsigned_value])) {
      get_node() = names[unsigned_value];
    } else {
      get_node() = unsigned_value;
    }
  }
  void visit_real(double& value) override { get_node() = value; }
  void visit_string(std::string& value) override { get_node() = value; }
  void visit_bits(std::span<std::uint32_t> words, int width) override {
    get_node() = format_hex(words, width);
  }
  bool visit_optional(bool has_value) override { return has_value; }
  std::size_t visit_list(std::size_t size, bool /*is_fixed*/) override {
    if ((element_count_ += size) > max_element_count) throw ItemTooLarge{};
    get_node() = Json::array();
    return size;
  }
  void visit_record(Names /*fields*/) override { get_node() = Json::object(); }
  void enter_child(std::string_view field) override { stack_.push_back(&get_node()[std::string{field}]); }
  void enter_child(std::size_t index) override { stack_.push_back(&get_node()[index]); }
  void leave_child() override { stack_.pop_back(); }

 private:
  static constexpr std::size_t max_element_count = 4096;
  Json& get_node() { return *stack_.back(); }

  std::vector<Json*> stack_;
  std::size_t element_count_ = 0;
};

/// Deserializes a value. Throws `std::invalid_argument`, naming the field, unless the JSON matches its type
/// exactly.
class JsonReader final : public Archive {
 public:
  JsonReader(const Json& root, std::string name) : stack_{{&root, std::move(name)}} {}

  void visit_bool(bool& value) override { value = require_node(get_node().is_boolean(), "true or false"); }
  void visit_integer(__int128_t& value, __int128_t lowest, __int128_t highest, Names names) override {
    if (get_node().is_string() && !names.empty()) {
      value = std::ranges::find(names, get_node().get<std::string>()) - names.begin();
      std::vector<std::string_view> enumerators;
      std::ranges::copy_if(names, std::back_inserter(enumerators), is_enumerator);
      require_node(value < std::ssize(names), fmt::format("one of {}", fmt::join(enumerators, ", ")));
      return;
    }
    require_node(get_node().is_number_integer(), "an integer");
    value = get_node().is_number_unsigned() ? __int128_t{get_node().get<std::uint64_t>()}
                                            : get_node().get<std::int64_t>();
    if (value < lowest || value > highest) require_node(false, fmt::format("from {} to {}", lowest, highest));
  }
  void visit_real(double& value) override { value = require_node(get_node().is_number(), "a number"); }
  void visit_string(std::string& value) override { value = require_node(get_node().is_string(), "a string"); }
  void visit_bits(std::span<std::uint32_t> words, int width) override {
    const std::string expected = fmt::format("a string like \"0x1f\", of {} bits at most", width);
    std::string digits = require_node(get_node().is_string(), expected);
    std::erase(digits, '_');
    require_node(
        digits.size() > 2 && digits.starts_with("0x") &&
            std::all_of(digits.begin() + 2, digits.end(), [](unsigned char c) { return std::isxdigit(c); }),
        expected);
    std::ranges::fill(words, 0);
    for (int lsb = 0; digits.size() > 2; lsb += 4, digits.pop_back()) {
      const auto digit = static_cast<unsigned>(std::stoi(std::string{digits.back()}, nullptr, 16));
      if (digit == 0) continue;
      require_node(lsb + static_cast<int>(std::bit_width(digit)) <= width, expected);
      words[lsb / 32] |= digit << (lsb % 32);
    }
  }
  bool visit_optional(bool /*has_value*/) override { return !get_node().is_null(); }
  std::size_t visit_list(std::size_t size, bool is_fixed) override {
    require_node(get_node().is_array(), "a list");
    if (is_fixed && get_node().size() != size) require_node(false, fmt::format("a list of {}", size));
    return get_node().size();
  }
  void visit_record(Names fields) override {
    require_node(get_node().is_object(), "an object");
    for (const auto& [field, value] : get_node().items()) {
      if (std::ranges::find(fields, field) != fields.end()) continue;
      throw_format_error(
          fmt::format("has a field {}, but its fields are {}", field, fmt::join(fields, ", ")));
    }
  }
  bool has_child(std::string_view field) override { return get_node().contains(field); }
  void enter_child(std::string_view field) override {
    if (!get_node().contains(field)) throw_format_error(fmt::format("lacks the field {}", field));
    stack_.push_back({&get_node()[field], join_member_path(stack_.back().path, field)});
  }
  void enter_child(std::size_t index) override {
    stack_.push_back({&get_node()[index], join_element_path(stack_.back().path, index)});
  }
  void leave_child() override { stack_.pop_back(); }

  /// Reads `field` of the current object into `value`. A missing field is an error if `is_required`.
  template <class T>
  void read_field(std::string_view field, T& value, bool is_required = true) {
    if (!is_required && !get_node().contains(field)) return;
    enter_child(field);
    serialize_value(*this, value);
    leave_child();
  }

 private:
  struct PathEntry {
    const Json* value;
    std::string path;
  };

  [[nodiscard]] const Json& get_node() const { return *stack_.back().value; }
  [[noreturn]] void throw_format_error(const std::string& problem) const {
    throw std::invalid_argument{(stack_.back().path.empty() ? "the document" : stack_.back().path) + " " +
                                problem};
  }
  const Json& require_node(bool condition, std::string_view expected) const {
    if (condition) return get_node();
    throw_format_error(fmt::format("is {:.60}, but must be {}",
                                   get_node().is_primitive() ? get_node().dump() : get_node().type_name(),
                                   expected));
  }

  std::vector<PathEntry> stack_;
};

}  // namespace playtest::detail
