"""Reads bugs.toml: a design's injectable bugs, each a small change to its sources."""

import os
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from pydantic import Field, model_validator

from ..project.project import Project
from ..support.errors import UsageError
from ..support.process import run_tool
from ..support.source_text import SourceSelector, encode_source, read_source
from ..support.suggestions import format_suggestions
from ..support.toml_config import StrictTomlModel, read_toml
from ..tools import require_tool


class SourceEdit(SourceSelector):
    file: str
    find: str
    replace: str


class _BugEntry(StrictTomlModel):
    number: int = Field(ge=1)
    title: str
    tests: list[str] = []
    edit: list[SourceEdit] = []
    patch: str = ""

    @model_validator(mode="after")
    def _require_change(self) -> Self:
        if not (self.edit or self.patch):
            raise ValueError("a bug needs an `edit` or a `patch`")
        return self


class _BugsFile(StrictTomlModel):
    bug: list[_BugEntry] = []


@dataclass(frozen=True)
class Bug:
    design: str
    number: int
    title: str
    tests: list[str]  # Patterns of the tests most likely to detect the bug.
    edits: list[SourceEdit]
    patch: Path | None
    error_context: str  # The prefix of error messages.

    @property
    def name(self) -> str:
        return f"{self.design}/{self.number}"

    def apply_edits(self, texts: dict[str, str]) -> None:
        """Applies the patch and edits to `texts`, which maps project-relative paths to file contents."""
        original_texts = dict(texts)
        if self.patch:
            self._apply_patch(self.patch, texts)
        for edit in self.edits:
            file = self._resolve_file(edit.file, texts)
            for start, end in reversed(edit.find_spans(edit.find, texts[file], self.error_context)):
                texts[file] = texts[file][:start] + edit.replace.strip() + texts[file][end:]
        if texts == original_texts:
            raise UsageError(f"{self.error_context}: changes nothing")

    def _resolve_file(self, file: str, texts: dict[str, str]) -> str:
        if os.path.normpath(file) not in texts:
            raise UsageError(
                f"{self.error_context}: the design has no file {file}{format_suggestions(file, texts)}"
            )
        return os.path.normpath(file)

    def _apply_patch(self, path: Path, texts: dict[str, str]) -> None:
        if not path.is_file():
            raise UsageError(f"{self.error_context}: {path} does not exist")
        patch = read_source(path)
        file_headers = list(re.finditer(r"^--- .*\n\+\+\+ (?:b/)?([^\t\n]+).*\n(?=@@)", patch, re.MULTILINE))
        if not file_headers:
            raise UsageError(f"{self.error_context}: {path} is not a unified diff")
        for start, end in zip(
            file_headers, [*(match.start() for match in file_headers[1:]), None], strict=True
        ):
            file = self._resolve_file(start[1], texts)
            with tempfile.TemporaryDirectory() as directory:
                copy = Path(directory, "file")
                copy.write_bytes(encode_source(texts[file]))
                command = [str(require_tool("patch")), "--force", "--unified", "--fuzz=0", str(copy)]
                hunks = patch[start.start() : end]
                result = run_tool(command, input_text=hunks, check=False, decode_errors="surrogateescape")
                if result.returncode:
                    raise UsageError(f"{self.error_context}: {path.name} no longer applies to {file}")
                texts[file] = read_source(copy)


def load_bugs(project: Project, design: str) -> list[Bug]:
    """Returns the bugs of `design`, sorted by number."""
    if not project.manifest.designs[design].bugs:
        return []
    path = Path(project.manifest.designs[design].bugs)
    bugs: dict[int, Bug] = {}
    for entry in read_toml(path, _BugsFile).bug:
        error_context = f"{project.get_relative_path(path)}: bug {entry.number}"
        if entry.number in bugs:
            raise UsageError(f"{error_context} appears twice")
        patch = path.parent / entry.patch if entry.patch else None
        bugs[entry.number] = Bug(
            design, entry.number, entry.title, entry.tests, entry.edit, patch, error_context
        )
    return [bugs[number] for number in sorted(bugs)]


def find_bug(project: Project, name: str) -> Bug:
    """Returns the bug whose `name` is `DESIGN/N`. Raises UsageError if there is none."""
    design, _, number = name.partition("/")
    bugs = load_bugs(project, project.select_design_names([design])[0])
    for bug in bugs:
        if number.isdecimal() and bug.number == int(number):
            return bug
    known_names = ", ".join(bug.name for bug in bugs) or "none"
    raise UsageError(f"no bug is called '{name}'; {design} has {known_names}")
