"""Compiles a property to a universal automaton, by formula progression.

What an attempt still has to satisfy is a conjunction of clauses. Each distinct clause is one state, so
overlapping attempts share states, and the automaton needs no choice. It serves assumptions too.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from .expressions import MAX_STATE_COUNT, Expression, can_match, derive_all, is_nullable, lower_sequence
from .terms import Implication, Junction, Not, Property, UnsupportedError, Until

_MAX_TRANSITION_COUNT = 100_000
_MAX_CLAUSE_COUNT = 2000


@dataclass(frozen=True)
class _Partial:
    """A sequence in progress: an antecedent, or with no `consequent` a sequence that must match."""

    alternatives: frozenset[Expression]
    consequent: Property | None


_Obligation = tuple[Property | _Partial, bool]  # With whether it is negated.
_Clause = frozenset[_Obligation]
_Formula = frozenset[_Clause]
_TRUE: _Formula = frozenset()
_FALSE: _Formula = frozenset([frozenset()])


@dataclass(frozen=True)
class Transition:
    source: int
    guard: tuple[tuple[int, bool], ...]  # Indices of Booleans, with their required values.
    targets: tuple[int, ...] | None  # None is a failure.


@dataclass(frozen=True)
class Automaton:
    """Each attempt starts in state 0."""

    state_count: int
    transitions: list[Transition]

    @property
    def has_unfalsifiable_state(self) -> bool:
        """Whether an attempt can wait for ever with no way to fail, as in `a |-> ##[1:$] b`."""
        predecessors: dict[int | None, list[int]] = {}
        for transition in self.transitions:
            for target in [None] if transition.targets is None else transition.targets:
                predecessors.setdefault(target, []).append(transition.source)
        falsifiable: set[int] = set()
        pending = predecessors.get(None, [])
        while pending:
            if (state := pending.pop()) not in falsifiable:
                falsifiable.add(state)
                pending += predecessors.get(state, [])
        return len(falsifiable) < self.state_count


def _combine_formulas(formulas: Iterable[_Formula], is_conjunction: bool) -> _Formula:
    """Consumes `formulas` only until the result is known, so that fewer Booleans are tested."""
    result, absorbing = (_TRUE, _FALSE) if is_conjunction else (_FALSE, _TRUE)
    for formula in formulas:
        clauses = result | formula if is_conjunction else {a | b for a in result for b in formula}
        if len(clauses) > _MAX_CLAUSE_COUNT:
            raise UnsupportedError(f"a property of more than {_MAX_CLAUSE_COUNT} alternatives")
        result = frozenset(clause for clause in clauses if not any(other < clause for other in clauses))
        if result == absorbing:
            break
    return result


def _defer_term(term: Property | _Partial, is_negated: bool) -> _Formula:
    return frozenset([frozenset([(term, is_negated)])])


def _progress(term: Property | _Partial, is_negated: bool, letter: Callable[[int], bool]) -> _Formula:
    """Returns what must hold from the next tick on, for `term` to hold from the tick `letter`."""
    match term:
        case Not(operand):
            return _progress(operand, not is_negated, letter)
        case Junction(operator, left, right):
            parts = (_progress(part, is_negated, letter) for part in (left, right))
            return _combine_formulas(parts, (operator == "and") != is_negated)
        case Until(left, right, is_inclusive):
            outer, inner = (left, right) if is_inclusive else (right, left)
            is_conjunction = is_inclusive != is_negated
            rest = [_progress(inner, is_negated, letter), _defer_term(term, is_negated)]
            return _combine_formulas(
                [_progress(outer, is_negated, letter), _combine_formulas(rest, not is_conjunction)],
                is_conjunction,
            )
        case Implication(antecedent, consequent):
            partial = _Partial(frozenset([lower_sequence(antecedent)]), consequent)
        case _Partial():
            partial = term
        case _:
            partial = _Partial(frozenset([lower_sequence(term)]), None)
    rests = derive_all(partial.alternatives, letter)
    has_matched, live = any(map(is_nullable, rests)), frozenset(filter(can_match, rests))
    if partial.consequent is None:
        if live and not has_matched:
            return _defer_term(_Partial(live, None), is_negated)
        return _TRUE if has_matched != is_negated else _FALSE
    obligations = [_defer_term(_Partial(frozenset([rest]), partial.consequent), is_negated) for rest in live]
    if has_matched:
        obligations.append(_progress(partial.consequent, is_negated, letter))
    return _combine_formulas(obligations, not is_negated)


def _enumerate_outcomes(clause: _Clause) -> Iterator[tuple[dict[int, bool], _Formula]]:
    """Yields disjoint assignments that cover every tick, each with the progression of `clause`."""
    pending: list[dict[int, bool]] = [{}]

    def get_value(index: int) -> bool:
        if index not in values:
            pending.append(values | {index: True})
            values[index] = False
        return values[index]

    while pending:
        values = pending.pop()
        yield values, _combine_formulas((_progress(*obligation, get_value) for obligation in clause), False)


def compile_property(term: Property) -> Automaton:
    clauses: list[_Clause] = [frozenset([(term, False)])]
    states = {clauses[0]: 0}
    transitions = []
    for source, clause in enumerate(clauses):
        for values, formula in _enumerate_outcomes(clause):
            for target in formula - _FALSE:
                if states.setdefault(target, len(clauses)) == len(clauses):
                    clauses.append(target)
            targets = None if formula == _FALSE else tuple(states[target] for target in formula)
            transitions.append(Transition(source, tuple(values.items()), targets))
            if len(clauses) > MAX_STATE_COUNT or len(transitions) > _MAX_TRANSITION_COUNT:
                raise UnsupportedError(
                    f"a monitor of more than {MAX_STATE_COUNT} states or {_MAX_TRANSITION_COUNT} transitions"
                )
    return Automaton(len(clauses), transitions)
