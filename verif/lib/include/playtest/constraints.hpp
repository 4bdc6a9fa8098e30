/// @file
/// Constrained-random generation of structs, with linear constraints and predicates.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "playtest/detail/codec.hpp"
#include "playtest/random.hpp"

namespace playtest {

/// A linear expression over random fields, such as `address + 4 * length`. Constants are limited to 2^63 and
/// factors to 2^40 in magnitude.
struct Sum {
  /// One field multiplied by a constant.
  struct Term {
    /// The field's index, in declaration order.
    std::size_t field;
    /// The coefficient.
    std::int64_t factor;
  };

  /// Creates the constant 0.
  Sum() = default;
  /// Converts an integer, a bool or an enum to a constant expression.
  template <detail::Scalar T>
  Sum(T value) : constant{static_cast<std::int64_t>(value)} {}

  /// The terms, with at most one per field.
  std::vector<Term> terms;
  /// The constant term.
  std::int64_t constant = 0;
};

/// A comparison of a linear expression with zero. Create it with a comparison operator on `Sum`.
struct Relation {
  /// The comparison operator.
  enum class Kind : std::uint8_t { at_most_zero, zero, not_zero };
  /// The left operand minus the right operand.
  Sum sum;
  /// How `sum` is compared with zero.
  Kind kind;
};

/// Returns the sum of two expressions.
Sum operator+(Sum a, const Sum& b);
/// Returns the difference of two expressions.
Sum operator-(const Sum& a, const Sum& b);
/// Returns `a` multiplied by the constant `factor`.
Sum operator*(std::int64_t factor, Sum a);
/// Returns the constraint `a <= b`.
Relation operator<=(const Sum& a, const Sum& b);
/// Returns the constraint `a < b`.
Relation operator<(const Sum& a, const Sum& b);
/// Returns the constraint `a >= b`.
Relation operator>=(const Sum& a, const Sum& b);
/// Returns the constraint `a > b`.
Relation operator>(const Sum& a, const Sum& b);
/// Returns the constraint `a == b`.
Relation operator==(const Sum& a, const Sum& b);
/// Returns the constraint `a != b`.
Relation operator!=(const Sum& a, const Sum& b);

/// A range of field values with a weight, like one entry of a SystemVerilog `dist` with `:/`.
struct WeightedRange {
  /// The minimum value, inclusive.
  std::int64_t low;
  /// The maximum value, inclusive.
  std::int64_t high;
  /// The relative probability of the whole range. A weight of 0 excludes it.
  std::uint32_t weight = 1;
};

/// The type-independent base of `Constrained`. It randomizes fields in declaration order, each uniformly over
/// the values that the constraints still allow.
class ConstraintSolver {
 public:
  /// `name` keys the random stream, and identifies the solver in error messages.
  ConstraintSolver(std::string name, SourceLocation location);

  /// Adds the constraint `rule`, which may use only this solver's fields. Error messages quote `name`.
  void require(std::string name, Relation rule);
  /// Adds an implication: `rule` must be true whenever `condition` is.
  void require(std::string name, Relation condition, Relation rule);

 protected:
  /// Declares a field whose values are multiples of `step` within `ranges`, which must lie within `limits`.
  Sum add_field(std::vector<WeightedRange> ranges, std::int64_t step, WeightedRange limits);
  /// Adds a predicate that is evaluated after all fields are assigned.
  void add_predicate(std::string name, std::function<bool()> predicate);
  /// Narrows each entry of `bounds_` to one value, so that all constraints are satisfied.
  void solve_constraints();

  /// An inclusive range of values.
  struct Interval {
    std::int64_t low;
    std::int64_t high;
    bool operator==(const Interval&) const = default;
  };
  /// The remaining range of each field.
  std::vector<Interval> bounds_;

 private:
  struct Variable {
    std::vector<WeightedRange> ranges;
    std::int64_t step;
    // The indices of the constraints that use this field.
    std::vector<std::size_t> rules;
  };
  struct Constraint {
    std::string name;
    std::optional<Relation> condition;
    std::optional<Relation> relation;
    // Set instead of `relation`.
    std::function<bool()> predicate;
    bool enabled = true;
    bool is_conflicting = false;
  };

  void add_rule(Constraint rule);
  void compute_initial_bounds();
  bool reset_bounds();
  bool try_assignment(bool use_propagation);
  bool propagate_bounds();
  bool narrow_bounds(const Constraint& rule, std::size_t field);
  bool narrow_bounds(const Sum& sum, int sign, std::size_t field);
  bool assign_field(std::size_t field);
  [[nodiscard]] bool is_always_true(const Relation& relation) const;
  [[noreturn]] void report_unsatisfiable(const char* format) const;

  std::string name_;
  SourceLocation location_;
  Random random_;
  std::vector<Variable> fields_;
  std::vector<Constraint> rules_;
  // The bounds before any field is assigned; empty until the first draw.
  std::vector<Interval> initial_bounds_;
  std::vector<std::size_t> order_;
};

/// Generates constrained-random values of `T`. Random fields are integers, bools or enums whose values fit in
/// 64 signed bits. Declare the fields, then the constraints:
/// @code
/// Constrained<Burst> bursts{"bursts"};
/// const Sum offset = bursts.field(&Burst::offset, 0, 4095, 4);
/// const Sum beats = bursts.field(&Burst::beats, {{1, 1, 5}, {2, 256, 1}});
/// bursts.require("within one page", offset + 4 * beats <= 4096);
/// @endcode
template <class T>
class Constrained : public ConstraintSolver {
 public:
  /// `name` keys the random stream. Members that are not declared with `field` keep their values from
  /// `start`.
  explicit Constrained(std::string name, T start = {}, SourceLocation location = SourceLocation::current())
      : ConstraintSolver{std::move(name), location}, item_{std::move(start)} {}
  Constrained(const Constrained&) = delete;
  Constrained& operator=(const Constrained&) = delete;
  ~Constrained() = default;

  /// Randomizes `member` over the multiples of `step` from the constant `low` to the constant `high`,
  /// inclusive. Returns the field for use in constraints.
  template <detail::Scalar Value>
  Sum field(Value T::* member, const Sum& low, const Sum& high, std::int64_t step = 1) {
    return field(member, {{low.constant, high.constant}}, step);
  }
  /// Randomizes `member` over the multiples of `step` in the weighted `ranges`, which must fit its type.
  template <detail::Scalar Value>
  Sum field(Value T::* member, std::vector<WeightedRange> ranges, std::int64_t step = 1) {
    setters_.emplace_back(
        [member](T& item, std::int64_t value) { item.*member = static_cast<Value>(value); });
    using Number = typename std::conditional_t<std::is_enum_v<Value>, std::underlying_type<Value>,
                                               std::type_identity<Value>>::type;
    constexpr auto maximum = std::min<std::uint64_t>(std::numeric_limits<Number>::max(), INT64_MAX);
    return add_field(std::move(ranges), step, {std::numeric_limits<Number>::min(), maximum});
  }

  using ConstraintSolver::require;
  /// Adds an arbitrary predicate, satisfied by rejection sampling with up to 100,000 attempts. It should
  /// accept at least one item in 1,000.
  template <std::predicate<const T&> Predicate>
  void require(std::string name, Predicate predicate) {
    add_predicate(std::move(name), [this, predicate] { return predicate(build_item()); });
  }

  /// Returns a new random item. Unsatisfiable constraints end the run with an `error` that names them.
  T draw() {
    solve_constraints();
    return build_item();
  }

 private:
  const T& build_item() {
    for (std::size_t i = 0; i < setters_.size(); ++i) setters_[i](item_, bounds_[i].low);
    return item_;
  }

  T item_;
  std::vector<std::function<void(T&, std::int64_t)>> setters_;
};

}  // namespace playtest
