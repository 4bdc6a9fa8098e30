"""Seeded random SVA: each property as source text, and as the term that the text means."""

from playtest.formal.sva import terms
from playtest.formal.sva.evaluator import TraceEvaluator
from playtest.formal.sva.terms import ANY, Boolean

SIGNALS = "abc"


def make_boolean(random):
    index, is_negated = random.randrange(len(SIGNALS)), random.random() < 0.3
    return f"({'!' * is_negated}{SIGNALS[index]})", Boolean(index, is_negated)


def make_range(random, minimum):
    low = random.randint(minimum, 2)
    high = random.choice([low, low + 1, low + 2, low + 1, None])
    return f"{low}:{'$' if high is None else high}", low, high


def make_sequence(random, depth):
    kind = random.choice(["boolean", "delay", "delay", "prefix", "repeat", "count", "binary", "first_match"])
    if depth == 0 or kind == "boolean":
        return make_boolean(random)
    text, term = make_sequence(random, depth - 1)
    other_text, other = make_sequence(random, depth - 1)
    bounds, low, high = make_range(random, int(kind in ("repeat", "count") and random.random() < 0.7))
    if kind == "delay":
        return f"({text} ##[{bounds}] {other_text})", terms.Delay(term, low, high, other)
    if kind == "prefix":
        delayed = term if high == 0 else terms.Delay(ANY, low, high, term)
        return f"(##[{bounds}] {text})", delayed
    if kind == "repeat":
        return f"({text} [*{bounds}])", terms.Repeat(term, low, high)
    if kind == "first_match":
        return f"(first_match({text}))", terms.FirstMatch(term)
    operator = random.choice(["and", "or", "intersect", "throughout", "within"])
    if kind == "count" or operator == "throughout":
        text, term = make_boolean(random)
    if kind == "count":
        is_goto = random.random() < 0.5
        return f"({text} [{'->' if is_goto else '='}{bounds}])", terms.Occurrences(term, low, high, is_goto)
    return f"({text} {operator} {other_text})", terms.Composition(operator, term, other)


def make_property(random, depth):
    kind = random.choice(["sequence", "|->", "|->", "|=>", "|=>", "not", "and", "or", "until", "until_with"])
    if depth == 0 or kind == "sequence":
        return make_sequence(random, 2)
    text, term = make_property(random, depth - 1)
    if kind == "not":
        return f"(not {text})", terms.Not(term)
    if kind in ("|->", "|=>"):
        left_text, left = make_sequence(random, random.randint(0, 2))
        antecedent = left if kind == "|->" else terms.Delay(left, 1, 1, ANY)
        return f"({left_text} {kind} {text})", terms.Implication(antecedent, term)
    other_text, other = make_property(random, depth - 1)
    text = f"({text} {kind} {other_text})"
    if kind.startswith("until"):
        return text, terms.Until(term, other, kind == "until_with")
    are_sequences = isinstance(term, terms.Sequence) and isinstance(other, terms.Sequence)
    return text, (terms.Composition if are_sequences else terms.Junction)(kind, term, other)


def make_linear_property(random, depth):
    """Returns an implication between two chains of Booleans. Only the last delay may be a range."""

    def make_chain(length, has_range):
        text, term = make_boolean(random)
        for index in range(length):
            low = random.randint(1, 2)
            high = low + random.randint(0, 2) * (has_range and index == length - 1)
            right_text, right = make_boolean(random)
            delay = low if low == high else f"[{low}:{high}]"
            text, term = f"{text} ##{delay} {right_text}", terms.Delay(term, low, high, right)
        return text, term

    (left_text, left), (right_text, right) = make_chain(random.randint(0, 2), False), make_chain(depth, True)
    if random.random() < 0.5:
        return f"{left_text} |-> {right_text}", terms.Implication(left, right)
    return f"{left_text} |=> {right_text}", terms.Implication(terms.Delay(left, 1, 1, ANY), right)


def make_trace(random, length):
    """Each tick has the values of SIGNALS, and then of the disable condition."""
    densities = [*(random.choice([0.2, 0.5, 0.8, 0.95]) for _ in SIGNALS), random.choice([0, 0, 0.15])]
    return [[random.random() < density for density in densities] for _ in range(length)]


def find_first_failure(term, trace):
    """Returns the first tick at which the evaluator finds an attempt that has failed and is not disabled."""
    enabled_since = 0
    for tick, values in enumerate(trace):
        enabled_since = tick + 1 if values[-1] else enabled_since
        evaluator = TraceEvaluator(term, trace[: tick + 1])
        if any(map(evaluator.has_failed, range(enabled_since, tick + 1))):
            return tick
    return None
