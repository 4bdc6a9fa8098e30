"""Translates Yosys's word-level combinational cells to AIG signals. Words are least significant bit first."""

from collections.abc import Callable, Mapping

from .aig import FALSE, TRUE, AndInverterGraph, Signal

Word = list[Signal]
_MAX_PRODUCT_BITS = 128 * 128


def extend_word(word: Word, width: int, is_signed: bool = False) -> Word:
    return (word + [word[-1] if is_signed and word else FALSE] * width)[:width]


class WordOperators:
    def __init__(self, graph: AndInverterGraph, add_undefined: Callable[[], Signal]) -> None:
        """`add_undefined` returns a new unconstrained signal, for each bit that is `x`."""
        self._graph = graph
        self._add_undefined = add_undefined

    def select(self, condition: Signal, high: Word, low: Word) -> Word:
        return [self._graph.add_mux(condition, a, b) for a, b in zip(high, low, strict=True)]

    def is_equal(self, a: Word, b: Word) -> Signal:
        return self._graph.add_or_reduction(map(self._graph.add_xor, a, b)) ^ 1

    def is_constant(self, word: Word, value: int) -> Signal:
        if value >> len(word):
            return FALSE
        return self._graph.add_and_reduction(bit ^ (~value >> index & 1) for index, bit in enumerate(word))

    def add(self, a: Word, b: Word, carry: Signal = FALSE) -> Word:
        """Returns the sum, followed by the carry."""
        graph, result = self._graph, []
        for x, y in zip(a, b, strict=True):
            differs = graph.add_xor(x, y)
            result.append(graph.add_xor(differs, carry))
            carry = graph.add_or(graph.add_and(x, y), graph.add_and(differs, carry))
        return [*result, carry]

    def subtract(self, a: Word, b: Word) -> Word:
        """Returns the difference, followed by whether `a >= b` as unsigned numbers."""
        return self.add(a, [bit ^ 1 for bit in b], TRUE)

    def negate_if(self, condition: Signal, word: Word) -> Word:
        return self.add(
            [self._graph.add_xor(bit, condition) for bit in word], [FALSE] * len(word), condition
        )[:-1]

    def multiply(self, a: Word, b: Word) -> Word:
        product = [FALSE] * len(a)
        for shift, bit in enumerate(b):
            row = [self._graph.add_and(bit, other) for other in a[: len(a) - shift]]
            product[shift:] = self.add(product[shift:], row)[:-1]
        return product

    def divide(self, a: Word, b: Word, is_signed: bool) -> tuple[Word, Word]:
        """Returns the quotient and the remainder, rounded toward zero."""
        a_sign, b_sign = (a[-1], b[-1]) if is_signed else (FALSE, FALSE)
        divisor, remainder = [*self.negate_if(b_sign, b), FALSE], [FALSE] * len(a)
        quotient: Word = []
        for bit in reversed(self.negate_if(a_sign, a)):
            *difference, fits = self.subtract([bit, *remainder], divisor)
            remainder = self.select(fits, difference, [bit, *remainder])[:-1]
            quotient.insert(0, fits)
        return self.negate_if(self._graph.add_xor(a_sign, b_sign), quotient), self.negate_if(
            a_sign, remainder
        )

    def shift_right(self, word: Word, amount: Word, get_fill: Callable[[], Signal]) -> Word:
        for index, bit in enumerate(amount[: len(word).bit_length()]):
            if bit != FALSE:
                shifted = word[1 << index :]
                word = self.select(bit, shifted + [get_fill() for _ in word[len(shifted) :]], word)
        overflows = self._graph.add_or_reduction(amount[len(word).bit_length() :])
        return word if overflows == FALSE else self.select(overflows, [get_fill() for _ in word], word)

    def evaluate_cell(self, kind: str, flags: set[str], pins: Mapping[str, Word], width: int) -> Word | None:
        """Returns the `width` output bits, or None for an unknown `kind`. `flags` are its true parameters."""
        graph, a, b = self._graph, pins.get("A", []), pins.get("B", [])
        is_signed = "A_SIGNED" in flags and ("B_SIGNED" in flags or "B" not in pins)
        match kind:
            case "$shl" | "$sshl" | "$shr" | "$sshr" | "$shift" | "$shiftx":
                return self._evaluate_shift(kind, flags, a, b, width)
            case "$bmux":
                for bit in reversed(pins["S"]):
                    a = self.select(bit, a[len(a) // 2 :], a[: len(a) // 2])
                return a
            case "$demux":
                selects = [self.is_constant(pins["S"], index) for index in range(1 << len(pins["S"]))]
                return [graph.add_and(select, bit) for select in selects for bit in a]
            case "$neg":
                return self.negate_if(TRUE, extend_word(a, width, is_signed))
            case "$add" | "$sub" | "$mul":
                a, b = extend_word(a, width, is_signed), extend_word(b, width, is_signed)
                if kind == "$mul":
                    return self.multiply(a, b) if width * width <= _MAX_PRODUCT_BITS else None
                return (self.add if kind == "$add" else self.subtract)(a, b)[:-1]
            case "$div" | "$mod":
                size = max(len(a), len(b), width)
                a, b = extend_word(a, size, is_signed), extend_word(b, size, is_signed)
                result = self.divide(a, b, is_signed)[kind == "$mod"][:width]
                return self.select(self.is_constant(b, 0), [self._add_undefined() for _ in result], result)
            case "$pow" if "B_SIGNED" not in flags or b[-1] == FALSE:
                power, result = extend_word(a, width, "A_SIGNED" in flags), extend_word([TRUE], width)
                for bit in b:
                    result = self.select(bit, self.multiply(result, power), result)
                    power = self.multiply(power, power)
                return result
        predicate = self._evaluate_predicate(kind, a, b, is_signed)
        return None if predicate is None else extend_word([predicate], width)

    def _evaluate_shift(self, kind: str, flags: set[str], a: Word, b: Word, width: int) -> Word:
        def get_fill() -> Signal:
            if kind == "$shiftx":
                return self._add_undefined()
            return a[-1] if kind == "$sshr" and "A_SIGNED" in flags else FALSE

        if kind == "$shiftx":
            a = a + [get_fill() for _ in range(width - len(a))]
        a = extend_word(a, max(len(a), width), "A_SIGNED" in flags)
        if kind in ("$shl", "$sshl"):
            return self.shift_right(a[::-1], b, get_fill)[::-1][:width]
        right = self.shift_right(a, b, get_fill)[:width]
        if kind in ("$shr", "$sshr") or "B_SIGNED" not in flags or b[-1] == FALSE:
            return right
        left = self.shift_right(a[:width][::-1], self.negate_if(TRUE, b), get_fill)[::-1]
        return self.select(b[-1], left, right)

    def _evaluate_predicate(self, kind: str, a: Word, b: Word, is_signed: bool) -> Signal | None:
        graph = self._graph
        match kind:
            case "$reduce_and":
                return graph.add_and_reduction(a)
            case "$reduce_or" | "$reduce_bool" | "$logic_not":
                return graph.add_or_reduction(a) ^ (kind == "$logic_not")
            case "$reduce_xor" | "$reduce_xnor":
                parity = int(kind == "$reduce_xnor")
                for bit in a:
                    parity = graph.add_xor(parity, bit)
                return parity
            case "$logic_and":
                return graph.add_and(graph.add_or_reduction(a), graph.add_or_reduction(b))
            case "$logic_or":
                return graph.add_or_reduction(a + b)
        size = max(len(a), len(b), 1)
        a, b = extend_word(a, size, is_signed), extend_word(b, size, is_signed)
        if kind in ("$eq", "$eqx", "$ne", "$nex"):
            return self.is_equal(a, b) ^ kind.startswith("$ne")
        if kind not in ("$lt", "$le", "$gt", "$ge"):
            return None
        a[-1] ^= is_signed
        b[-1] ^= is_signed
        return self.subtract(*((a, b) if kind in ("$ge", "$lt") else (b, a)))[-1] ^ (kind in ("$lt", "$gt"))
