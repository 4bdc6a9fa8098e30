"""Imports `.f` file lists."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ...support.errors import UsageError
from ...support.source_text import read_source
from ..paths import normalize_path
from .importer import Importer, ImportResult
from .project_files import describe_unsupported_file

_SUFFIXES = (".f", ".flist", ".vf", ".vc")
_MAX_NESTING_DEPTH = 100
# The quoting rules are those of `verilator -f`. A word is a sequence of these parts.
_WORD_PART = re.compile(
    r"""/\*.*?\*/ | \\(?P<escaped>[^\r\n]) | \\(?=[\r\n]|\Z) | '(?P<string>"[^'\n]*)'
        | "(?P<quoted>(?:\\.|[^"\\\n])*)" | (?P<unterminated>/\*|'?") | (?P<plain>[^\s\\'"/]+|['/])""",
    re.DOTALL | re.VERBOSE,
)
_SEPARATOR = re.compile(r"(?:\s+|(?://|#)[^\n]*|/\*.*?\*/)*", re.DOTALL)
_VARIABLE = re.compile(r"\$(?:\{(\w+)\}|\((\w+)\)|(\w+))")
_OPTION = re.compile(r"-[IDG]|\+(?:incdir|define|libext)\+|[-+].*|", re.DOTALL)
_IGNORED_OPTION = re.compile(r"--?sv|-sverilog|\+v2k|-W.*")
_QUOTED_FILE_NAME = re.compile(r'="([^"\s]+\.\w+)"')


@dataclass(frozen=True)
class _Word:
    location: str  # `file:line`.
    text: str  # Without quotes and escapes.
    raw_text: str


def parse_define(text: str) -> tuple[str, str]:
    """Splits the command-line option value `NAME=VALUE`. A bare `NAME` has the value 1."""
    name, equals, value = text.partition("=")
    return name, value if equals else "1"


def read_file_list(path: Path) -> ImportResult:
    result = ImportResult()
    _ListReader(result, path, ()).read_entries()
    return result


class _ListReader:
    def __init__(self, result: ImportResult, path: Path, enclosing_lists: tuple[Path, ...]) -> None:
        if path in enclosing_lists or len(enclosing_lists) > _MAX_NESTING_DEPTH:
            raise UsageError(f"{path}: the list includes itself")
        self._result = result
        self._path = path
        self._lists = (path, *enclosing_lists)
        # Many lists are relative to a repository's root, or to the list that includes them.
        self._directories = list(dict.fromkeys(parent for file in self._lists for parent in file.parents))

    def read_entries(self) -> None:
        self._result.config_files.append(self._path)
        words = _split_words(self._path)
        for word in words:
            match = _OPTION.match(_expand_variables(word.text, word.location))
            assert match
            option, value = match[0], match.string[match.end() :]
            raw_value = word.raw_text.strip('"').removeprefix(option)
            if option in ("-f", "-F", "-v", "-y", "-I", "-D", "-G") and not value:
                if not (operand := next(words, None)):
                    raise UsageError(f"{word.location}: {option} needs a value")
                word = operand
                value, raw_value = _expand_variables(word.text, word.location), word.raw_text.strip('"')
            self._add_entry(option, value, raw_value, word)

    def _add_entry(self, option: str, value: str, raw_value: str, word: _Word) -> None:
        result = self._result
        if option in ("-f", "-F") or (not option and value.lower().endswith(_SUFFIXES)):
            _ListReader(result, self._resolve_file(value, raw_value, word), self._lists).read_entries()
        elif not option and (kind := describe_unsupported_file(Path(value))):
            result.unsupported_files.append((self._resolve_file(value, raw_value, word), kind))
        elif not option:
            result.sources.append(self._resolve_file(value, raw_value, word))
        elif option == "-v":
            result.library_files.append(self._resolve_file(value, raw_value, word))
        elif option in ("-y", "-I", "+incdir+"):
            names, raw_names = _split_values(option, value), _split_values(option, raw_value)
            for name, raw_name in zip(
                names, raw_names if len(names) == len(raw_names) else names, strict=True
            ):
                directory = self._resolve_path(name, raw_name, word)
                if not directory.is_dir():
                    raise UsageError(f"{word.location}: {name} is not a directory")
                result.include_directories.append(directory)
                result.library_directories += [directory] * (option == "-y")
        elif option == "+libext+":
            result.library_suffixes += _split_values(option, value)
        elif option in ("-D", "+define+", "-G"):
            for assignment in _split_values(option, value):
                name, _, text = assignment.partition("=")
                # Without its quotes, the name of a file would not be an expression.
                if text in _QUOTED_FILE_NAME.findall(word.raw_text) and self._find_path(text):
                    text = f'"{text}"'
                (result.parameters if option == "-G" else result.defines)[name] = text
        elif not _IGNORED_OPTION.fullmatch(option):
            raise UsageError(
                f"{word.location}: Playtest does not know the option {option}. "
                "A list may hold files, -f, -F, -v, -y, -I, -D, -G, +incdir+, +libext+ and +define+"
            )

    def _find_path(self, name: str) -> Path | None:
        for directories in (self._directories, self._result.include_directories):
            for directory in directories:
                if os.path.exists(path := os.path.join(directory, name)):
                    return normalize_path(path)
        return None

    def _resolve_path(self, name: str, raw_name: str, word: _Word) -> Path:
        """Returns the path `name`, or else `raw_name` with its backslashes as directory separators."""
        path = self._find_path(name.replace("\\", "/"))
        if not path and "\\" in raw_name:
            path = self._find_path(_expand_variables(raw_name.replace("\\", "/"), word.location))
        if not path:
            raise UsageError(
                f"{word.location}: {name} does not exist in the list's directory or in a parent directory"
            )
        return path

    def _resolve_file(self, name: str, raw_name: str, word: _Word) -> Path:
        path = self._resolve_path(name, raw_name, word)
        if not path.is_file():
            raise UsageError(f"{word.location}: {name} is not a file")
        return path


def _split_words(path: Path) -> Iterator[_Word]:
    text = read_source(path).removeprefix("\ufeff")
    line, offset, previous_start = 1, 0, 0
    while (separator := _SEPARATOR.match(text, offset)) and (start := separator.end()) < len(text):
        line += text.count("\n", previous_start, start)
        parts, offset, previous_start = [], start, start
        while part := _WORD_PART.match(text, offset):
            if part["unterminated"]:
                raise UsageError(f"{path}:{line}: {part[0]} is not closed")
            quoted = part["quoted"] and re.sub(r"\\(.)", r"\1", part["quoted"])
            parts.append(part["plain"] or part["escaped"] or part["string"] or quoted or "")
            offset = part.end()
        if word := "".join(parts):
            yield _Word(f"{path}:{line}", word, text[start:offset])


def _expand_variables(text: str, location: str) -> str:
    def get_value(match: re.Match[str]) -> str:
        name = match[1] or match[2] or match[3]
        if name in os.environ:
            return os.environ[name]
        if match[3] and name.islower() and "=" in text:  # A system function in a macro, such as $clog2.
            return match[0]
        raise UsageError(f"{location}: the environment variable {name} is not set")

    return _VARIABLE.sub(get_value, text)


def _split_values(option: str, text: str) -> list[str]:
    return [value for value in text.split("+") if value] if option.startswith("+") else [text]


IMPORTER = Importer(_SUFFIXES, read_file_list)
