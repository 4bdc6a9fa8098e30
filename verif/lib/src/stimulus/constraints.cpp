#include "playtest/constraints.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace playtest {

namespace {

using Wide = __int128_t;

constexpr int fast_attempt_count = 8;
constexpr int max_attempts = 100'000;
// Cyclic constraints such as a < b < a narrow the bounds by only 1 per round.
constexpr int max_rounds = 16;
constexpr std::int64_t max_factor = 1LL << 40;

/// Returns the quotient rounded toward negative infinity. `divisor` must be positive.
Wide floor_divide(Wide dividend, std::int64_t divisor) {
  if (divisor == 1) return dividend;
  return (dividend / divisor) - (dividend % divisor < 0 ? 1 : 0);
}

std::int64_t narrow_checked(Wide number, Wide limit) {
  if (number > limit || number < -limit)
    refuse("constraint overflow: a constant exceeds 2^63 or a factor exceeds 2^40");
  return static_cast<std::int64_t>(number);
}

}  // namespace

Sum operator+(Sum a, const Sum& b) {
  a.constant = narrow_checked(Wide{a.constant} + b.constant, INT64_MAX);
  for (const Sum::Term term : b.terms) {
    const auto duplicate = std::ranges::find(a.terms, term.field, &Sum::Term::field);
    if (duplicate == a.terms.end()) {
      a.terms.push_back(term);
    } else {
      duplicate->factor = narrow_checked(Wide{duplicate->factor} + term.factor, max_factor);
    }
  }
  std::erase_if(a.terms, [](Sum::Term term) { return term.factor == 0; });
  return a;
}

Sum operator*(std::int64_t factor, Sum a) {
  a.constant = narrow_checked(Wide{a.constant} * factor, INT64_MAX);
  for (Sum::Term& term : a.terms) term.factor = narrow_checked(Wide{term.factor} * factor, max_factor);
  return a;
}

Sum operator-(const Sum& a, const Sum& b) { return a + (-1 * b); }
Relation operator<=(const Sum& a, const Sum& b) { return {a - b, Relation::Kind::at_most_zero}; }
Relation operator<(const Sum& a, const Sum& b) { return a + 1 <= b; }
Relation operator>=(const Sum& a, const Sum& b) { return b <= a; }
Relation operator>(const Sum& a, const Sum& b) { return b < a; }
Relation operator==(const Sum& a, const Sum& b) { return {a - b, Relation::Kind::zero}; }
Relation operator!=(const Sum& a, const Sum& b) { return {a - b, Relation::Kind::not_zero}; }

ConstraintSolver::ConstraintSolver(std::string name, SourceLocation location)
    : name_{std::move(name)}, location_{location}, random_{name_} {}

Sum ConstraintSolver::add_field(std::vector<WeightedRange> ranges, std::int64_t step, WeightedRange limits) {
  std::erase_if(ranges, [](WeightedRange range) { return range.weight == 0; });
  const auto is_invalid = [&](WeightedRange s) {
    return s.low > s.high || s.low < limits.low || s.high > limits.high;
  };
  if (ranges.empty() || step < 1 || std::ranges::any_of(ranges, is_invalid)) {
    refuse({"{}: field {} has no values, a step below 1, or values that do not fit its type", location_},
           name_, fields_.size() + 1);
  }
  Sum sum;
  sum.terms.push_back({fields_.size(), 1});
  fields_.push_back({std::move(ranges), step, {}});
  initial_bounds_.clear();
  return sum;
}

void ConstraintSolver::require(std::string name, Relation rule) {
  add_rule({std::move(name), {}, std::move(rule), {}});
}

void ConstraintSolver::require(std::string name, Relation condition, Relation rule) {
  add_rule({std::move(name), std::move(condition), std::move(rule), {}});
}

void ConstraintSolver::add_predicate(std::string name, std::function<bool()> predicate) {
  add_rule({std::move(name), {}, {}, std::move(predicate)});
}

void ConstraintSolver::add_rule(Constraint rule) {
  for (const std::optional<Relation>& relation : {rule.condition, rule.relation}) {
    if (relation &&
        std::ranges::any_of(relation->sum.terms, [&](Sum::Term t) { return t.field >= fields_.size(); })) {
      refuse({"{}: the constraint '{}' uses a field of another Constrained object", location_}, name_,
             rule.name);
    }
  }
  if (rule.relation) {
    for (const Sum::Term term : rule.relation->sum.terms) fields_[term.field].rules.push_back(rules_.size());
  }
  rules_.push_back(std::move(rule));
  initial_bounds_.clear();
}

bool ConstraintSolver::is_always_true(const Relation& relation) const {
  Wide minimum = relation.sum.constant;
  Wide maximum = minimum;
  for (const auto [field, factor] : relation.sum.terms) {
    minimum += Wide{factor} * (factor > 0 ? bounds_[field].low : bounds_[field].high);
    maximum += Wide{factor} * (factor > 0 ? bounds_[field].high : bounds_[field].low);
  }
  if (relation.kind == Relation::Kind::not_zero) return minimum > 0 || maximum < 0;
  return maximum <= 0 && (relation.kind == Relation::Kind::at_most_zero || minimum >= 0);
}

// Restricts `field` to the values for which sign * sum can be at most zero. Returns whether any remain.
bool ConstraintSolver::narrow_bounds(const Sum& sum, int sign, std::size_t field) {
  Wide slack = -Wide{sum.constant} * sign;
  std::int64_t field_factor = 0;
  for (const Sum::Term term : sum.terms) {
    const std::int64_t factor = term.factor * sign;
    if (term.field == field) {
      field_factor = factor;
    } else {
      slack -= Wide{factor} * (factor > 0 ? bounds_[term.field].low : bounds_[term.field].high);
    }
  }
  Interval& bounds = bounds_[field];
  const Wide low =
      field_factor < 0 ? std::max<Wide>(bounds.low, -floor_divide(slack, -field_factor)) : bounds.low;
  const Wide high =
      field_factor > 0 ? std::min<Wide>(bounds.high, floor_divide(slack, field_factor)) : bounds.high;
  if (low > high) return false;
  bounds = {static_cast<std::int64_t>(low), static_cast<std::int64_t>(high)};
  return true;
}

bool ConstraintSolver::narrow_bounds(const Constraint& rule, std::size_t field) {
  const Relation& relation = *rule.relation;
  if (!rule.enabled || relation.kind == Relation::Kind::not_zero) return true;
  if (rule.condition && !is_always_true(*rule.condition)) return true;
  return narrow_bounds(relation.sum, 1, field) &&
         (relation.kind != Relation::Kind::zero || narrow_bounds(relation.sum, -1, field));
}

bool ConstraintSolver::propagate_bounds() {
  bool changed = true;
  for (int round = 0; changed && round < max_rounds; ++round) {
    changed = false;
    for (std::size_t field = 0; field < fields_.size(); ++field) {
      const Interval before = bounds_[field];
      for (const std::size_t rule : fields_[field].rules) {
        const Interval narrowed_from = bounds_[field];
        const bool possible = narrow_bounds(rules_[rule], field);
        rules_[rule].is_conflicting |= !possible || narrowed_from != bounds_[field];
        if (!possible) return false;
      }
      changed |= before != bounds_[field];
    }
  }
  return true;
}

bool ConstraintSolver::assign_field(std::size_t field) {
  const Variable& variable = fields_[field];
  // The result is in units of variable.step.
  const auto clip_to_bounds = [&](WeightedRange range) -> WeightedRange {
    const auto low = -floor_divide(-Wide{std::max(range.low, bounds_[field].low)}, variable.step);
    const auto high = floor_divide(std::min(range.high, bounds_[field].high), variable.step);
    return {static_cast<std::int64_t>(low), static_cast<std::int64_t>(high), low <= high ? range.weight : 0};
  };
  WeightedRange chosen = clip_to_bounds(variable.ranges.front());
  std::uint64_t total = chosen.weight;
  for (std::size_t i = 1; i < variable.ranges.size(); ++i) {
    const WeightedRange range = clip_to_bounds(variable.ranges[i]);
    total += range.weight;
    if (range.weight != 0 && random_.below(total) < range.weight) chosen = range;
  }
  if (total == 0) return false;
  const std::int64_t value = random_.range(chosen.low, chosen.high) * variable.step;
  bounds_[field] = {value, value};
  return true;
}

bool ConstraintSolver::reset_bounds() {
  bounds_.clear();
  for (const Variable& field : fields_) {
    bounds_.push_back({std::ranges::min(field.ranges, {}, &WeightedRange::low).low,
                       std::ranges::max(field.ranges, {}, &WeightedRange::high).high});
  }
  return propagate_bounds();
}

void ConstraintSolver::compute_initial_bounds() {
  if (!reset_bounds()) {
    // Find a minimal conflicting set: disable each constraint, and re-enable it only if the rest are
    // satisfiable.
    for (Constraint& rule : rules_) {
      rule.enabled = false;
      rule.enabled = reset_bounds();
    }
    for (Constraint& rule : rules_) rule.is_conflicting = rule.enabled;
    report_unsatisfiable("{}: these constraints cannot be met: {}");
  }
  initial_bounds_ = bounds_;
  order_.resize(fields_.size());
}

bool ConstraintSolver::try_assignment(bool use_propagation) {
  bounds_ = initial_bounds_;
  std::iota(order_.begin(), order_.end(), 0);
  if (use_propagation) random_.shuffle(order_);
  for (const std::size_t field : order_) {
    if (use_propagation && !propagate_bounds()) return false;
    const std::vector<std::size_t>& rules = fields_[field].rules;
    if (!std::ranges::all_of(rules, [&](std::size_t rule) { return narrow_bounds(rules_[rule], field); }) ||
        !assign_field(field)) {
      for (const std::size_t rule : rules) rules_[rule].is_conflicting = true;
      return false;
    }
  }
  for (Constraint& rule : rules_) {
    if (rule.predicate
            ? rule.predicate()
            : (rule.condition && !is_always_true(*rule.condition)) || is_always_true(*rule.relation))
      continue;
    rule.is_conflicting = true;
    return false;
  }
  return true;
}

void ConstraintSolver::solve_constraints() {
  if (initial_bounds_.empty()) compute_initial_bounds();
  for (int attempt = 0; attempt < max_attempts; ++attempt) {
    if (attempt == fast_attempt_count) {
      for (Constraint& rule : rules_) rule.is_conflicting = false;
    }
    if (try_assignment(attempt >= fast_attempt_count)) return;
  }
  report_unsatisfiable("{}: no item was found that meets the fields' ranges and these constraints: {}");
}

void ConstraintSolver::report_unsatisfiable(const char* format) const {
  std::string names;
  for (const Constraint& rule : rules_) {
    if (rule.is_conflicting) names += fmt::format("{}'{}'", names.empty() ? "" : ", ", rule.name);
  }
  refuse({format, location_}, name_, names.empty() ? "none" : names);
}

}  // namespace playtest
