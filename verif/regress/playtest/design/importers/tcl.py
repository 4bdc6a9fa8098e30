"""Evaluates Tcl in a safe interpreter, which cannot write files, start programs or open sockets."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from ...support.errors import UsageError
from ...support.process import run_tool
from ...tools import require_tool
from ..paths import normalize_path

TIMEOUT_SECONDS = 20
_OPTION = re.compile(r"-[A-Za-z_]+")


@dataclass(frozen=True)
class Argument:
    text: str = ""
    elements: tuple[str, ...] = ()  # Of `text` as a flattened Tcl list.


@dataclass(frozen=True)
class Command:
    file: Path
    line: int
    name: str
    arguments: list[Argument]

    @property
    def location(self) -> str:
        return f"{self.file}:{self.line}"

    def parse_options(self, valued_options: Collection[str]) -> "Options":
        """Any option but `valued_options` is a flag. A prefix of just one of them stands for it."""
        options, arguments = Options(), iter(self.arguments)
        for argument in arguments:
            if not _OPTION.fullmatch(argument.text):
                options.operands.append(argument)
                continue
            name = argument.text.lower()
            matches = [name] if name in valued_options else [o for o in valued_options if o.startswith(name)]
            if len(matches) == 1 and name not in ("-rise", "-fall"):
                options.values.setdefault(matches[0], []).append(next(arguments, Argument()))
            else:
                options.flags.append(name)
        return options


@dataclass
class Options:
    values: dict[str, list[Argument]] = field(default_factory=dict)
    flags: list[str] = field(default_factory=list)
    operands: list[Argument] = field(default_factory=list)

    def get_text(self, option: str) -> str:
        return self.values.get(option, [Argument()])[-1].text


@dataclass
class Evaluation:
    files: list[Path] = field(default_factory=list)  # The evaluated file, then those that it sources.
    commands: list[Command] = field(default_factory=list)  # The vendor commands, in order.
    errors: list[tuple[str, str]] = field(default_factory=list)  # Each located message with its command.


def evaluate_file(path: Path, directory: Path) -> Evaluation:
    """Evaluates `path` with `directory` as the base of relative paths."""
    output = run_tool(
        [require_tool("tclsh"), Path(__file__).with_name("evaluate.tcl"), path, str(TIMEOUT_SECONDS)],
        directory,
        f"{path}: tclsh failed",
        environment={"LC_ALL": "C.UTF-8"},
        timeout_seconds=2 * TIMEOUT_SECONDS + 10,
    ).stdout
    evaluation = Evaluation()
    for record in output.splitlines():
        file, line, name, *arguments = map(_decode_argument, record.split(" "))
        command = Command(Path(file.text), int(line.text), name.text, arguments)
        if command.name == "@fatal":
            raise UsageError(f"{command.location}: {arguments[0].text}")
        if command.name == "@read":
            evaluation.files.append(normalize_path(arguments[0].text))
        elif command.name == "@error":
            evaluation.errors.append((f"{command.location}: {arguments[0].text}", arguments[1].text))
        else:
            evaluation.commands.append(command)
    return evaluation


def _decode_argument(word: str) -> Argument:
    text, *elements = (bytes.fromhex(part).decode(errors="replace") for part in word.split(","))
    return Argument(text, tuple(elements))
