"""Sequences as regular expressions, with their partial derivatives (Antimirov).

A derivative by one clock tick is the set of expressions that the remaining ticks may match.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache

from . import terms
from .terms import ANY, Boolean, Sequence, UnsupportedError

# Gives the value of each Boolean at one tick. None is IEEE 1800's letter "top", which satisfies every one.
Letter = Callable[[int], bool] | None
MAX_STATE_COUNT = 5000


@dataclass(frozen=True)
class _Empty:
    pass


@dataclass(frozen=True)
class _Binary:
    operator: str  # "concatenate", "fuse", "or" or "intersect".
    left: "Expression"
    right: "Expression"


@dataclass(frozen=True)
class _Loop:
    operand: "Expression"
    low: int
    high: int | None


@dataclass(frozen=True)
class _First:
    alternatives: frozenset["Expression"]


Expression = Boolean | _Empty | _Binary | _Loop | _First
_EMPTY = _Empty()
_ANY_TICKS = _Loop(ANY, 0, None)


def _concatenate_expressions(left: Expression, right: Expression) -> Expression:
    return right if left == _EMPTY else left if right == _EMPTY else _Binary("concatenate", left, right)


def _repeat_expression(operand: Expression, low: int, high: int | None) -> Expression:
    return _EMPTY if high == 0 else _Loop(operand, low, high)


def _decrement_count(count: int | None) -> int | None:
    return None if count is None else count - 1


def lower_sequence(term: Sequence) -> Expression:
    """Rewrites the derived operators of `term`, as annex F of IEEE 1800 defines them."""
    match term:
        case Boolean():
            return term
        case terms.Delay(first, low, high, second):
            left, right = lower_sequence(first), lower_sequence(second)
            fused = _Binary("fuse", left, right)
            if high == 0:
                return fused
            spaced = _concatenate_expressions(
                left,
                _concatenate_expressions(
                    _repeat_expression(ANY, max(low - 1, 0), _decrement_count(high)), right
                ),
            )
            return spaced if low else _Binary("or", fused, spaced)
        case terms.Repeat(operand, low, high):
            return _repeat_expression(lower_sequence(operand), low, high)
        case terms.Occurrences(boolean, low, high, is_goto):
            gap = _Loop(Boolean(boolean.index, not boolean.is_negated), 0, None)
            return _concatenate_expressions(
                _repeat_expression(_concatenate_expressions(gap, boolean), low, high),
                _EMPTY if is_goto else gap,
            )
        case terms.FirstMatch(operand):
            expression = lower_sequence(operand)
            return _EMPTY if is_nullable(expression) else _First(frozenset([expression]))
        case terms.Composition(operator, first, second):
            return _lower_composition(operator, lower_sequence(first), lower_sequence(second))


def _lower_composition(operator: str, left: Expression, right: Expression) -> Expression:
    match operator:
        case "and":
            return _Binary(
                "or",
                _Binary("intersect", _concatenate_expressions(left, _ANY_TICKS), right),
                _Binary("intersect", left, _concatenate_expressions(right, _ANY_TICKS)),
            )
        case "throughout":
            return _Binary("intersect", _Loop(left, 0, None), right)
        case "within":
            return _Binary(
                "intersect",
                _concatenate_expressions(_ANY_TICKS, _concatenate_expressions(left, _ANY_TICKS)),
                right,
            )
        case _:
            return _Binary(operator, left, right)


def is_nullable(expression: Expression) -> bool:
    """Returns whether `expression` matches zero ticks."""
    match expression:
        case Boolean() | _Binary("fuse", _, _):
            return False
        case _Binary("or", left, right):
            return is_nullable(left) or is_nullable(right)
        case _Binary(_, left, right):
            return is_nullable(left) and is_nullable(right)
        case _Loop(operand, low, _):
            return low == 0 or is_nullable(operand)
        case _First(alternatives):
            return any(map(is_nullable, alternatives))
        case _:
            return True


def derive_all(expressions: Iterable[Expression], letter: Letter) -> frozenset[Expression]:
    return frozenset(rest for expression in expressions for rest in _derive_expression(expression, letter))


def _derive_expression(expression: Expression, letter: Letter) -> list[Expression]:
    match expression:
        case Boolean(index, is_negated):
            holds = letter is None or (index is None or letter(index)) != is_negated
            return [_EMPTY] if holds else []
        case _Binary("or", left, right):
            return _derive_expression(left, letter) + _derive_expression(right, letter)
        case _Binary("intersect", left, right):
            pairs = [
                (a, b) for a in _derive_expression(left, letter) for b in _derive_expression(right, letter)
            ]
            return [_Binary("intersect", a, b) for a, b in pairs]
        case _Binary("fuse", left, right):
            rests = _derive_expression(left, letter)
            overlapped = _derive_expression(right, letter) if any(map(is_nullable, rests)) else []
            return [*(_Binary("fuse", rest, right) for rest in rests if rest != _EMPTY), *overlapped]
        case _Binary(_, left, right):
            skipped = _derive_expression(right, letter) if is_nullable(left) else []
            return [
                *(_concatenate_expressions(rest, right) for rest in _derive_expression(left, letter)),
                *skipped,
            ]
        case _Loop(operand, low, high):
            tail = _repeat_expression(
                operand, 0 if is_nullable(operand) else max(low - 1, 0), _decrement_count(high)
            )
            return [_concatenate_expressions(rest, tail) for rest in _derive_expression(operand, letter)]
        case _First(alternatives):
            remaining = derive_all(alternatives, letter)
            if letter is not None and any(map(is_nullable, remaining)):
                return [_EMPTY]
            return [_First(remaining)] if remaining else []
        case _:
            return []


@lru_cache(maxsize=1 << 16)
def can_match(expression: Expression) -> bool:
    """Returns whether `expression` has a match of one or more ticks, if every Boolean is satisfied."""
    seen = frontier = derive_all([expression], None)
    while frontier and not any(map(is_nullable, frontier)):
        frontier = derive_all(frontier, None) - seen
        seen |= frontier
        if len(seen) > MAX_STATE_COUNT:
            raise UnsupportedError(f"a sequence of more than {MAX_STATE_COUNT} states")
    return bool(frontier)
