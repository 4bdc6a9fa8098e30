"""Translates slang's elaborated assertion expressions to terms, whose Booleans are source text."""

import re
from typing import Any

from pyslang import ast

from ..formal.sva import terms
from ..formal.sva.terms import ANY, Boolean, Implication, Junction, Not, Property, Sequence, UnsupportedError
from .expression_text import (
    ExpressionPrinter,
    Frame,
    Kind,
    find_frame,
    format_clock,
    format_edge,
    list_arguments,
    unwrap_expression,
)

_NAMED_KINDS = ("Sequence", "Property", "AssertionPort")


def _list_members(scope: Any) -> list[Any]:
    """Returns the syntax of the members of a module or generate block."""
    members = list(getattr(scope.syntax, "members", []))
    for member in members:
        members += member.members if member.kind == Kind.GenerateRegion else []
    return members


def _get_source_syntax(expression: Any) -> Any:
    while expression.syntax is None and isinstance(expression, ast.ConversionExpression):
        expression = expression.operand
    return expression.syntax


class PropertyTranslator:
    def __init__(self, printer: ExpressionPrinter, scopes: list[Any], process_clock: str) -> None:
        """`scopes` are the module and the generate blocks around the assertion, outermost first."""
        self.booleans: list[str] = []
        self.clock = ""
        self.disable = ""
        self._printer = printer
        self._scopes = scopes
        self._process_clock = process_clock
        printer.get_clock = lambda: self.clock

    def translate_assertion(self, spec: Any) -> Property:
        term = self._translate_property(spec, None, "")
        for scope in reversed(self._scopes):
            for member in _list_members(scope):
                if member.kind == Kind.DefaultDisableDeclaration and not self.disable:
                    self.disable = self._printer.format_condition(member.expr, Frame(member, scope))
        return term

    def _find_default_clock(self) -> str:
        for scope in reversed(self._scopes):
            for member in _list_members(scope):
                if member.kind == Kind.DefaultClockingReference:
                    member = scope.lookupName(member.name.valueText).syntax
                elif member.kind != Kind.ClockingDeclaration or member.globalOrDefault.rawText != "default":
                    continue
                return format_clock(member.event, self._printer, Frame(member, scope))
        return ""

    def _format_clocking(self, clocking: Any, frame: Frame | None) -> str:
        if not isinstance(clocking, ast.SignalEventControl) or clocking.iffCondition:
            raise UnsupportedError("a clock that is not one plain edge")
        symbol = getattr(clocking.expr, "symbol", None)
        if symbol is not None and symbol.kind.name == "ClockingBlock":
            return format_clock(symbol.syntax.event, self._printer, Frame(symbol.syntax, symbol.parentScope))
        signal = self._printer.format_expression(_get_source_syntax(clocking.expr), frame)
        return format_edge(clocking.edge.name.lower(), signal)

    def _add_boolean(self, expression: Any, frame: Frame | None, clock: str) -> Boolean:
        clock = clock or self._process_clock or self._find_default_clock() or self.clock
        if not clock:
            raise UnsupportedError("a concurrent assertion without a clock")
        if self.clock and re.sub(r"[\s()]", "", clock) != re.sub(r"[\s()]", "", self.clock):
            raise UnsupportedError("a property with several clocks")
        self.clock = clock
        text = self._printer.format_condition(_get_source_syntax(expression), frame)
        if text not in self.booleans:
            self.booleans.append(text)
        return Boolean(self.booleans.index(text))

    def _translate_sequence(self, node: Any, frame: Frame | None, clock: str) -> Sequence:
        term = self._translate_property(node, frame, clock)
        if not isinstance(term, Sequence):
            raise UnsupportedError("a property where a sequence is expected")
        return term

    def _translate_property(self, node: Any, frame: Frame | None, clock: str) -> Property:
        if list(getattr(node, "matchItems", [])):
            raise UnsupportedError("a sequence with match items, such as assignments to local variables")
        match node.kind.name:
            case "Simple":
                return _apply_repetition(self._translate_operand(node.expr, frame, clock), node.repetition)
            case "SequenceWithMatch":
                return _apply_repetition(self._translate_property(node.expr, frame, clock), node.repetition)
            case "SequenceConcat":
                term: Sequence | None = None
                for element in node.elements:
                    right = self._translate_sequence(element.sequence, frame, clock)
                    low, high = element.delay.min, element.delay.max
                    term = right if not term and high == 0 else terms.Delay(term or ANY, low, high, right)
                assert term
                return term
            case "FirstMatch":
                return terms.FirstMatch(self._translate_sequence(node.seq, frame, clock))
            case "Clocking":
                return self._translate_property(node.expr, frame, self._format_clocking(node.clocking, frame))
            case "DisableIff":
                term_below = self._translate_property(node.expr, frame, clock)
                self.disable = self._printer.format_condition(_get_source_syntax(node.condition), frame)
                return term_below
            case "StrongWeak" if node.strength.name == "Weak":
                return self._translate_property(node.expr, frame, clock)
            case "Conditional":
                condition = self._add_boolean(node.condition, frame, clock)
                taken = Implication(condition, self._translate_property(node.ifExpr, frame, clock))
                if node.elseExpr is None:
                    return taken
                otherwise = self._translate_property(node.elseExpr, frame, clock)
                return Junction("and", taken, Implication(Boolean(condition.index, True), otherwise))
            case "Unary":
                return _apply_unary(
                    node.op.name, node.range, self._translate_property(node.expr, frame, clock)
                )
            case "Binary":
                left = self._translate_property(node.left, frame, clock)
                return _apply_binary(node.op.name, left, self._translate_property(node.right, frame, clock))
        names = {"StrongWeak": "strong", "Abort": "accept_on or reject_on", "Case": "a case property"}
        raise UnsupportedError(names.get(node.kind.name, "an assertion that slang cannot elaborate"))

    def _translate_operand(self, expression: Any, frame: Frame | None, clock: str) -> Property:
        is_instance = isinstance(expression, ast.AssertionInstanceExpression)
        if not is_instance or expression.symbol.kind.name not in _NAMED_KINDS:
            return self._add_boolean(expression, frame, clock)
        symbol = expression.symbol
        if expression.isRecursiveProperty or list(expression.localVars):
            raise UnsupportedError(f"recursion or local variables, in {symbol.name}")
        if symbol.kind.name == "AssertionPort":
            return self._translate_property(expression.body, frame, clock)
        return self._translate_property(
            expression.body, _bind_arguments(symbol, expression.syntax, frame), clock
        )


def _bind_arguments(symbol: Any, call: Any, caller: Frame | None) -> Frame:
    """Returns the frame of the instance `call`, which may be a formal argument that stands for one."""
    while True:
        call = unwrap_expression(call)
        caller = find_frame(call, caller)
        if call.kind in (Kind.ParenthesizedExpression, Kind.ParenthesizedPropertyExpr):
            call = call.expression if call.kind == Kind.ParenthesizedExpression else call.expr
        elif caller and call.kind == Kind.IdentifierName and call.identifier.valueText in caller.actuals:
            call = caller.actuals[call.identifier.valueText]
        else:
            break
    is_invocation = call.kind == Kind.InvocationExpression
    name: Any = call.left if is_invocation else call
    if not name.kind.name.endswith("Name") or name.getLastToken().valueText != symbol.name:
        raise UnsupportedError(f"this way of passing {symbol.name} as an argument")
    if name.kind == Kind.ScopedName and name.separator.rawText == ".":
        raise UnsupportedError(f"the hierarchical reference to {symbol.name}")
    ports = {port.name: port for port in symbol.ports}
    actuals = {key: port.syntax.defaultValue.expr for key, port in ports.items() if port.syntax.defaultValue}
    for key, argument in zip(ports, list_arguments(call) if is_invocation else [], strict=False):
        if getattr(argument, "expr", None) is not None:
            actuals[argument.name.valueText if argument.kind == Kind.NamedArgument else key] = argument.expr
    return Frame(symbol.syntax, symbol.parentScope, caller, actuals, ports)


def _apply_repetition(term: Property, repetition: Any) -> Property:
    if repetition is None:
        return term
    low, high = repetition.range.min, repetition.range.max
    if repetition.kind.name == "Consecutive" and isinstance(term, Sequence):
        return terms.Repeat(term, low, high)
    if isinstance(term, Boolean):
        return terms.Occurrences(term, low, high, repetition.kind.name == "GoTo")
    raise UnsupportedError("this operand of a repetition")


def _apply_unary(operator: str, bounds: Any, term: Property) -> Property:
    if operator == "Not":
        return Not(term)
    if operator == "NextTime":
        count = 1 if bounds is None else bounds.min
        return Implication(terms.Delay(ANY, count, count, ANY), term)
    if operator == "Always":
        low, high = (0, None) if bounds is None else (bounds.min, bounds.max)
        return Implication(terms.Delay(ANY, low, high, ANY), term)
    raise UnsupportedError(f"the operator {_format_operator(operator)}")


def _apply_binary(operator: str, left: Property, right: Property) -> Property:
    keyword: Any = operator.lower()
    if operator in ("And", "Or", "Intersect", "Throughout", "Within"):
        if isinstance(left, Sequence) and isinstance(right, Sequence):
            return terms.Composition(keyword, left, right)
        if operator in ("And", "Or"):
            return Junction(keyword, left, right)
    if operator.endswith("Implication") and isinstance(left, Sequence):
        return Implication(terms.Delay(left, 1, 1, ANY) if operator.startswith("Non") else left, right)
    if operator in ("Until", "UntilWith"):
        return terms.Until(left, right, operator == "UntilWith")
    if operator == "Implies":
        return Junction("or", Not(left), right)
    if operator == "Iff":
        return Junction("and", Junction("or", Not(left), right), Junction("or", left, Not(right)))
    raise UnsupportedError(f"the operator {_format_operator(operator)}")


def _format_operator(name: str) -> str:
    return re.sub(r"(?<=.)([A-Z])", r"_\1", name.replace("NextTime", "Nexttime")).lower()
