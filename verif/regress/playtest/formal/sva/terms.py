"""Sequences and properties over numbered Boolean expressions. A `high` of None is `$`."""

from dataclasses import dataclass
from typing import Literal


class UnsupportedError(Exception):
    """A construct that formal verification does not handle. The message names it."""


@dataclass(frozen=True)
class Boolean:
    index: int | None  # None is the constant 1.
    is_negated: bool = False


@dataclass(frozen=True)
class Delay:
    """`left ##[low:high] right`."""

    left: "Sequence"
    low: int
    high: int | None
    right: "Sequence"


@dataclass(frozen=True)
class Repeat:
    """`operand[*low:high]`."""

    operand: "Sequence"
    low: int
    high: int | None


@dataclass(frozen=True)
class Occurrences:
    """`operand[->low:high]` if `is_goto`, and otherwise `operand[=low:high]`."""

    operand: Boolean
    low: int
    high: int | None
    is_goto: bool


@dataclass(frozen=True)
class Composition:
    operator: Literal["and", "or", "intersect", "throughout", "within"]
    left: "Sequence"
    right: "Sequence"


@dataclass(frozen=True)
class FirstMatch:
    operand: "Sequence"


Sequence = Boolean | Delay | Repeat | Occurrences | Composition | FirstMatch
ANY = Boolean(None)


@dataclass(frozen=True)
class Not:
    operand: "Property"


@dataclass(frozen=True)
class Junction:
    operator: Literal["and", "or"]
    left: "Property"
    right: "Property"


@dataclass(frozen=True)
class Implication:
    """`antecedent |-> consequent`."""

    antecedent: Sequence
    consequent: "Property"


@dataclass(frozen=True)
class Until:
    left: "Property"
    right: "Property"
    is_inclusive: bool  # `until_with`.


Property = Sequence | Not | Junction | Implication | Until


def get_activation(term: Property) -> Sequence:
    """Returns the sequence that matches when an attempt of `term` becomes nonvacuous."""
    match term:
        case Implication(antecedent, consequent):
            return Delay(antecedent, 0, 0, get_activation(consequent))
        case Not(operand):
            return get_activation(operand)
        case Junction(_, left, right) | Until(left, right, _):
            return Composition("or", get_activation(left), get_activation(right))
        case _:
            return ANY


def negate_cover(term: Property) -> Property:
    """Returns the property that fails when an attempt of `term` succeeds nonvacuously."""
    return Not(term if isinstance(term, Sequence) else Junction("and", term, get_activation(term)))


def is_unbounded(term: Property) -> bool:
    """Returns whether an attempt of `term` may last for any number of clock ticks."""
    if isinstance(term, Until | Occurrences) or getattr(term, "high", 0) is None:
        return True
    return any(is_unbounded(part) for part in vars(term).values() if isinstance(part, Property))


def has_negated_wait(term: Property, is_negated: bool = False) -> bool:
    """Returns whether `term` negates an unbounded property, which requires that something happens."""
    match term:
        case Not(operand):
            return has_negated_wait(operand, not is_negated)
        case Implication() | Until() if is_negated:
            return is_unbounded(term)
        case Implication(_, consequent):
            return has_negated_wait(consequent)
        case Junction(_, left, right) | Until(left, right, _):
            return has_negated_wait(left, is_negated) or has_negated_wait(right, is_negated)
        case _:
            return False
