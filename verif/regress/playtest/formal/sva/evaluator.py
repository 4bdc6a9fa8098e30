"""Evaluates a property on a finite trace, directly from the semantics in annex F of IEEE 1800.

It shares only the terms with the monitors. The trace is extended by the letter "top", which satisfies every
Boolean, or by "bottom", which satisfies none. An attempt has failed if it does not hold even with "top".
"""

from collections import abc
from functools import cache

from .terms import (
    Boolean,
    Composition,
    Delay,
    FirstMatch,
    Implication,
    Junction,
    Not,
    Occurrences,
    Property,
    Repeat,
    Sequence,
    Until,
)


def _estimate_length(term: Property) -> int:
    """Returns a number of ticks in which any partial match within `term` can complete."""
    parts = sum(_estimate_length(part) for part in vars(term).values() if isinstance(part, Property))
    match term:
        case Delay(_, low, _, _):
            return parts + low + 1
        case Repeat(_, low, _) | Occurrences(_, low, _, _):
            return parts * (low + 1)
        case Composition("intersect" | "within", _, _):
            return 2 * parts + _sum_finite_bounds(term)
        case _:
            return max(parts, 1)


def _sum_finite_bounds(term: Property) -> int:
    parts = (part for part in vars(term).values() if isinstance(part, Property))
    return (getattr(term, "high", 0) or 0) + sum(map(_sum_finite_bounds, parts))


class TraceEvaluator:
    def __init__(self, term: Property, trace: abc.Sequence[abc.Sequence[bool]]) -> None:
        """`trace` has the values of the Booleans at each clock tick."""
        self._term = term
        self._trace = trace
        self._horizon = len(trace) + _estimate_length(term)
        self._get_ends = cache(self._compute_ends)
        self._holds = cache(self._evaluate_property)

    def has_failed(self, start: int) -> bool:
        """Returns whether the attempt that starts at tick `start` has failed by the end of the trace."""
        return not self._holds(self._term, start, True)

    def _evaluate_property(self, term: Property, start: int, is_top: bool) -> bool:
        if start >= len(self._trace):
            return is_top
        match term:
            case Not(operand):
                return not self._holds(operand, start, not is_top)
            case Junction(operator, left, right):
                combine = all if operator == "and" else any
                return combine(self._holds(part, start, is_top) for part in (left, right))
            case Implication(antecedent, consequent):
                ends = self._get_ends(antecedent, start, not is_top)
                return all(self._holds(consequent, end - 1, is_top) for end in ends if end > start)
            case Until(left, right, is_inclusive):
                for tick in range(start, len(self._trace)):
                    left_holds = self._holds(left, tick, is_top)
                    if self._holds(right, tick, is_top) and (left_holds or not is_inclusive):
                        return True
                    if not left_holds:
                        return False
                return is_top
            case _:
                return any(end > start for end in self._get_ends(term, start, is_top))

    def _satisfies_boolean(self, term: Boolean, tick: int, is_top: bool) -> bool:
        if tick >= len(self._trace):
            return is_top and tick < self._horizon
        return (term.index is None or self._trace[tick][term.index]) != term.is_negated

    def _compute_ends(self, term: Sequence, start: int, is_top: bool) -> set[int]:
        """Returns each `end` such that the ticks from `start` to `end - 1` match `term` tightly."""
        limit = self._horizon if is_top else len(self._trace)
        match term:
            case Boolean():
                return {start + 1} if self._satisfies_boolean(term, start, is_top) else set()
            case Delay(left, low, high, right):
                ends = set()
                for middle in self._get_ends(left, start, is_top):
                    if low == 0 and middle > start:
                        ends |= self._get_ends(right, middle - 1, is_top) - {middle - 1}
                    last = limit if high is None else min(limit, middle + high - 1)
                    for resumed in range(middle + max(low - 1, 0), last + 1):
                        ends |= self._get_ends(right, resumed, is_top)
                return ends
            case Repeat(operand, low, high):
                ends, frontier, count = set(), {start}, 0
                while frontier and (high is None or count <= high):
                    if count >= low:
                        frontier, ends = frontier - ends, ends | frontier
                    frontier = {end for tick in frontier for end in self._get_ends(operand, tick, is_top)}
                    count += 1
                return ends
            case Occurrences():
                return self._count_occurrences(term, start, limit)
            case FirstMatch(operand):
                ends = self._get_ends(operand, start, is_top)
                first = min(ends, default=limit)
                return {first} & ends if first <= len(self._trace) else ends
            case Composition():
                return self._match_composition(term, start, is_top)

    def _count_occurrences(self, term: Occurrences, start: int, limit: int) -> set[int]:
        ends = {start} if term.low == 0 else set()
        count = 0
        for tick in range(start, limit):
            occurs = self._satisfies_boolean(term.operand, tick, True)
            is_real = tick < len(self._trace)
            count += occurs and is_real
            # "Top" counts as an occurrence or not, whichever gives a match.
            minimum = count + (term.is_goto and not is_real)
            maximum = count + max(0, tick + 1 - max(start, len(self._trace)))
            is_in_range = maximum >= term.low and (term.high is None or minimum <= term.high)
            if is_in_range and (occurs or not term.is_goto):
                ends.add(tick + 1)
        return ends

    def _match_composition(self, term: Composition, start: int, is_top: bool) -> set[int]:
        left, right = self._get_ends(term.left, start, is_top), self._get_ends(term.right, start, is_top)
        match term.operator:
            case "or":
                return left | right
            case "intersect":
                return left & right
            case "and":
                return {max(a, b) for a in left for b in right}
            case "throughout":
                return {
                    end
                    for end in right
                    if all(self._get_ends(term.left, tick, is_top) for tick in range(start, end))
                }
            case "within":
                starts = range(start, max(right, default=start) + 1)
                inner_ends = [end for tick in starts for end in self._get_ends(term.left, tick, is_top)]
                return {end for end in right if inner_ends and min(inner_ends) <= end}
