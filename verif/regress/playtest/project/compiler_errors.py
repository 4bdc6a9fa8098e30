"""Reduces GCC's output to the first errors, each located in the user's code and worded for testbenches."""

import linecache
import re
from pathlib import Path

from ..support.text import format_path

_MAX_ERRORS = 3
_DIAGNOSTIC = re.compile(
    r"^(.+?):(\d+):\d+: +(error: |fatal error: |note: |required from here)(.*)", re.MULTILINE
)
_PORT = re.compile(r"(?:const )?playtest::(Input|Output)<.*, (\d+)>&*")
_CONVERSION = re.compile(r"no known conversion for argument (\d+) from '(.+?)'(?: \{aka '.+?'\})? to '(.+?)'")
_EXPLANATIONS = {
    r"ignoring return.* 'nodiscard': '(.+)' \[.*": r"this does nothing as it stands: \1",
    r"no match for 'operator=' \(operand types are 'playtest::Output<.*": "an output cannot be written",
    r"static assertion failed: (.*)": r"\1",
    r"no return statement in function returning non-void.*": "this function needs a return, or a co_return",
}


def summarize_compiler_errors(output: str, build_directory: Path) -> str:
    """Returns the first errors in `output`, each with its source line, or "" if it has none."""
    errors: dict[tuple[Path, int], list[str]] = {}
    texts: list[str] = []
    caller = None
    for file, line, kind, text in _DIAGNOSTIC.findall(re.sub("[\u2018\u2019]", "'", output)):
        location = (build_directory / file).resolve(), int(line)
        if kind == "required from here":
            caller = caller or location
        elif kind == "note: ":
            texts.append(text)
        else:
            # Further errors at one location follow from the first, as do those in a failed template.
            texts = [text]
            if caller or not errors or "/include/playtest/" not in file:
                errors.setdefault(caller or location, texts)
            caller = None
    lines = []
    for (path, number), (error, *notes) in list(errors.items())[:_MAX_ERRORS]:
        linecache.checkcache(str(path))
        lines += [f"{format_path(path)}:{number}: {_explain_error(error, notes)}"]
        lines += [f"    {linecache.getline(str(path), number).strip()}"]
    return "\n".join(lines + [f"and {len(errors) - _MAX_ERRORS} more"] * (len(errors) > _MAX_ERRORS))


def _explain_error(error: str, notes: list[str]) -> str:
    for pattern, explanation in _EXPLANATIONS.items():
        if match := re.fullmatch(pattern, error):
            return match.expand(explanation)
    # The overload that took the most arguments is the one that was meant.
    if conversions := _CONVERSION.findall("\n".join(notes)):
        position, actual, expected = max(conversions, key=lambda conversion: int(conversion[0]))
        return f"argument {position} must be {_describe_type(expected)}, but is {_describe_type(actual)}"
    return error


def _describe_type(type_name: str) -> str:
    if port := _PORT.fullmatch(type_name):
        return f"an {port[1].lower()} of {port[2]} bit{'' if port[2] == '1' else 's'}"
    return "a port of 1 bit" if type_name == "playtest::Level" else f"'{type_name}'"
