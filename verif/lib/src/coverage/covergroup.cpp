// Covergroups and their crosses.
#include <algorithm>
#include <memory>
#include <utility>

#include "playtest/coverage.hpp"

namespace playtest {

namespace {
constexpr std::size_t max_cross_cells = 1 << 20;
}

Cross::Cross(const CovergroupBase& group, std::string name, std::vector<const Coverpoint*> points,
             SourceLocation location)
    : points_{std::move(points)}, group_{group}, name_{std::move(name)}, location_{location} {
  std::size_t cell_count = 1;
  for (const Coverpoint* point : points_) {
    if (&point->group_ != &group) refuse({"the cross {} has a point of another covergroup", location}, name_);
    cell_count *= point->cells_.size();
    if (cell_count > max_cross_cells) {
      refuse({"the cross {} has more than {} combinations", location}, name_, max_cross_cells);
    }
  }
  combinations_.push_back({{}, {0}, Bin::Kind::counted, {}});
  for (const Coverpoint* point : points_) add_dimension(*point);
  if (points_.size() < 2 || combinations_.empty()) {
    refuse({"the cross {} needs two or more points, each with a value bin", location}, name_);
  }
  hits_.resize(cell_count);
  update_counted_cells();
}

void Cross::add_dimension(const Coverpoint& point) {
  std::vector<std::vector<std::size_t>> cells_by_bin(point.bins_.size());
  for (std::size_t cell = 0; cell < point.cells_.size(); ++cell) {
    for (const std::size_t bin : point.cells_[cell].bins) cells_by_bin[bin].push_back(cell);
  }
  std::vector<Combination> extended;
  for (const Combination& start : combinations_) {
    for (std::size_t bin = 0; bin < point.bins_.size(); ++bin) {
      if (point.bins_[bin].kind != Bin::Kind::counted) continue;
      Combination& next = extended.emplace_back();
      next.bins = start.bins;
      next.bins.push_back(bin);
      for (const std::size_t outer : start.cells) {
        for (const std::size_t cell : cells_by_bin[bin])
          next.cells.push_back((outer * point.cells_.size()) + cell);
      }
    }
  }
  combinations_ = std::move(extended);
}

void Cross::update_counted_cells() {
  is_counted_cell_.assign(hits_.size(), false);
  for (const Combination& combination : combinations_) {
    if (combination.kind != Bin::Kind::counted) continue;
    for (const std::size_t cell : combination.cells) is_counted_cell_[cell] = true;
  }
}

Cross& Cross::ignore(const std::string& reason, const CombinationPredicate& predicate) {
  if (reason.empty()) refuse({"the cross {}: ignore() requires a non-empty reason", location_}, name_);
  mark_combinations(Bin::Kind::ignored, reason, predicate);
  return *this;
}

Cross& Cross::illegal(const CombinationPredicate& predicate) {
  mark_combinations(Bin::Kind::illegal, "", predicate);
  return *this;
}

void Cross::mark_combinations(Bin::Kind kind, const std::string& reason,
                              const CombinationPredicate& predicate) {
  Values values(points_.size());
  for (std::size_t index = 0; index < combinations_.size(); ++index) {
    Combination& combination = combinations_[index];
    for (std::size_t i = 0; i < points_.size(); ++i)
      values[i] = points_[i]->bins_[combination.bins[i]].spans[0].low;
    if (combination.kind >= kind || !predicate(values)) continue;
    combination.kind = kind;
    combination.reason = reason;
    if (kind != Bin::Kind::illegal) continue;
    for (const std::size_t cell : combination.cells) illegal_cells_.emplace_back(cell, index);
  }
  std::ranges::sort(illegal_cells_);
  update_counted_cells();
}

void Cross::check_first_hit(std::size_t cell) const {
  const auto found = std::ranges::lower_bound(illegal_cells_, std::pair<std::size_t, std::size_t>{cell, 0});
  if (found != illegal_cells_.end() && found->first == cell) {
    group_.fail({"{} hit the illegal combination {}", location_}, name_,
                format_combination(combinations_[found->second]));
  }
}

std::string Cross::format_combination(const Combination& combination) const {
  std::string name = points_[0]->bins_[combination.bins[0]].name;
  for (std::size_t i = 1; i < points_.size(); ++i)
    name += " x " + points_[i]->bins_[combination.bins[i]].name;
  return name;
}

void CovergroupBase::check_unique_name(const std::string& name) const {
  const auto has_name = [&](const auto& part) { return part->name_ == name; };
  if (std::ranges::any_of(points_, has_name) || std::ranges::any_of(crosses_, has_name)) {
    refuse({"the covergroup {} has two points named {}", get_location()}, path(), name);
  }
}

Coverpoint& CovergroupBase::add_point(std::string name, Bins bins, BinValue minimum, BinValue maximum,
                                      SourceLocation location) {
  check_unique_name(name);
  for (const Bin& bin : bins) {
    // Samples are stored as signed 64-bit integers, in which -1 and 2^64 - 1 are equal.
    const bool is_aliased = maximum.exact > INT64_MAX ? bin.exact_minimum < 0
                                                      : minimum.exact < 0 && bin.exact_maximum > INT64_MAX;
    const bool is_unreachable = bin.exact_maximum < minimum.exact || bin.exact_minimum > maximum.exact;
    if (is_aliased || (is_unreachable && (bin.kind == Bin::Kind::illegal || bin.is_illegal_transition))) {
      refuse({"the bin {}.{} has values outside the coverpoint's type, which ranges from {} to {}", location},
             name, bin.name, minimum.number, static_cast<std::uint64_t>(maximum.exact));
    }
  }
  return *points_.emplace_back(
      std::make_unique<Coverpoint>(*this, std::move(name), std::move(bins), location));
}

Cross& CovergroupBase::cross(std::string name,
                             std::initializer_list<std::reference_wrapper<const Coverpoint>> points,
                             SourceLocation location) {
  check_unique_name(name);
  std::vector<const Coverpoint*> crossed;
  for (const Coverpoint& point : points) crossed.push_back(&point);
  return *crosses_.emplace_back(
      std::make_unique<Cross>(*this, std::move(name), std::move(crossed), location));
}

std::vector<BinCount> CovergroupBase::get_bin_counts() const {
  std::vector<BinCount> counts;
  for (const auto& point : points_) {
    const std::vector<std::uint64_t> hits = point->count_bin_hits();
    for (std::size_t i = 0; i < hits.size(); ++i) {
      const Bin& bin = point->bins_[i];
      if (bin.kind == Bin::Kind::illegal || bin.is_illegal_transition) continue;
      counts.push_back(
          {point->name_, bin.name, bin.reason.empty() ? hits[i] : 0, bin.reason, point->location_});
    }
  }
  for (const auto& cross : crosses_) {
    for (const Cross::Combination& combination : cross->combinations_) {
      if (combination.kind == Bin::Kind::illegal) continue;
      std::uint64_t hits = 0;
      for (const std::size_t cell : combination.cells)
        hits += combination.reason.empty() ? cross->hits_[cell] : 0;
      counts.push_back(
          {cross->name_, cross->format_combination(combination), hits, combination.reason, cross->location_});
    }
  }
  return counts;
}

std::size_t CovergroupBase::holes() const {
  std::size_t count = 0;
  for (const auto& point : points_) {
    const std::vector<std::uint64_t> hits = point->count_bin_hits();
    for (std::size_t i = 0; i < hits.size(); ++i) {
      const Bin& bin = point->bins_[i];
      const bool counts = bin.kind == Bin::Kind::counted || bin.kind == Bin::Kind::transition;
      count += counts && !bin.is_illegal_transition && hits[i] == 0 ? 1 : 0;
    }
  }
  for (const auto& cross : crosses_) {
    count += std::ranges::count_if(cross->combinations_, [&](const Cross::Combination& combination) {
      return combination.kind == Bin::Kind::counted &&
             std::ranges::all_of(combination.cells,
                                 [&](std::size_t cell) { return cross->hits_[cell] == 0; });
    });
  }
  return count;
}

int CovergroupBase::count_new_hits(const std::vector<std::optional<std::int64_t>>& values) const {
  int gain = 0;
  for (std::size_t i = 0; i < points_.size(); ++i)
    gain += values[i] && points_[i]->hits_new_bin(*values[i]) ? 1 : 0;
  for (const auto& cross : crosses_) {
    std::size_t cell = 0;
    for (const Coverpoint* point : cross->points_) {
      const auto& value =
          values[std::ranges::find(points_, point, &std::unique_ptr<Coverpoint>::get) - points_.begin()];
      cell = (cell * point->cells_.size()) + (value ? point->find_cell(*value) : 0);
    }
    gain += cross->is_counted_cell_[cell] && cross->hits_[cell] == 0 ? 1 : 0;
  }
  return gain;
}

}  // namespace playtest
