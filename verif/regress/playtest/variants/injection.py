"""Builds models from a copy of a design with injected bugs. The benches are not rebuilt."""

import os
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ..design.design import load_design
from ..design.importers.snapshot import format_snapshot
from ..design.parsing import list_input_files
from ..model import ModelSpec, build_model
from ..project.bench_build import create_model_snapshot
from ..project.project import Project
from ..support.console import show_progress
from ..support.errors import ToolError, UsageError
from ..support.locking import lock_directory
from ..support.source_text import encode_source, read_source
from .catalogue import Bug, find_bug


class SourceCopy:
    """A copy of a design under `directory`. `changed` maps project-relative paths to replacement text."""

    def __init__(self, project: Project, design: str, directory: Path, changed: dict[str, str]) -> None:
        self.changed = changed
        self._project = project
        self._design = design
        self._directory = directory
        self._files = project.list_rtl_files(design)
        source_set = project.get_design(design).source_set
        self._directories = [*source_set.include_directories, source_set.data_directory]
        # RTL files may be outside the project directory.
        self._common_root = Path(os.path.commonpath([project.root, *self._files, *self._directories]))

    def get_copy_path(self, path: Path) -> Path:
        return self._directory / "source" / path.relative_to(self._common_root)

    def write_files(self) -> Path:
        """Updates the copy, and returns the path of its design configuration."""
        design = self._project.get_design(self._design)
        texts = {
            self._project.get_relative_path(imported.config_files[0]): format_snapshot(imported)
            for imported in design.imports
        } | self.changed
        with lock_directory(self._directory):
            for directory in self._directories:
                self.get_copy_path(directory).mkdir(parents=True, exist_ok=True)
            for file in self._files:
                text = texts.get(self._project.get_relative_path(file))
                content = file.read_bytes() if text is None else encode_source(text)
                copy = self.get_copy_path(file)
                if not copy.exists() or copy.read_bytes() != content:
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    copy.write_bytes(content)
        for file in list_input_files(
            load_design(self.get_copy_path(design.path), self.get_copy_path(self._project.root)).source_set
        ):
            if (
                not file.is_relative_to(self._directory)
                and self._project.get_relative_path(file) in self.changed
            ):
                raise UsageError(
                    f"{design.path}: name {file} by a relative path, so that a bug can be injected"
                )
        return self.get_copy_path(design.path)

    def make_model_spec(self, model: str) -> ModelSpec:
        spec = self._project.manifest.models[model].load_spec()
        spec.root = self.get_copy_path(self._project.root)
        spec.root.mkdir(parents=True, exist_ok=True)
        spec.declaration = self.write_files()
        spec.extra_files = [self.get_copy_path(file) for file in spec.extra_files]
        spec.files = spec.files and [self.get_copy_path(file) for file in spec.files]
        return spec


class InjectedSourceCopy(SourceCopy):
    """A design with `bugs` injected, under `<build>/planted/`. Raises UsageError if one does not apply."""

    def __init__(self, project: Project, bugs: Sequence[Bug]) -> None:
        design = bugs[0].design
        directory = (
            project.build_directory / "planted" / "-".join([design, *(str(bug.number) for bug in bugs)])
        )
        super().__init__(project, design, directory, {})
        self._bug_names = ", ".join(bug.name for bug in bugs)
        original = {project.get_relative_path(file): read_source(file) for file in self._files}
        texts = dict(original)
        for bug in bugs:
            bug.apply_edits(texts)
        self.changed = {file: text for file, text in texts.items() if text != original[file]}

    def build_model(self, model: str) -> Path:
        spec, directory = self.make_model_spec(model), self._directory / "models" / model
        try:
            with lock_directory(directory):
                library = build_model(spec, directory)
                return create_model_snapshot(
                    self._project.snapshots, f"{self._directory.name}-{model}", library
                )
        except ToolError as error:
            raise ToolError(f"with {self._bug_names} planted, {error}") from None


def build_injected_models(
    project: Project, requested: Sequence[tuple[InjectedSourceCopy, str]]
) -> list[Path]:
    """Builds each (copy, model name) pair of `requested` in parallel, and returns the libraries."""
    for copy in {copy for copy, _ in requested}:
        copy.write_files()
    libraries = []
    with (
        show_progress("Building with bugs planted") as progress,
        ThreadPoolExecutor(project.worker_count) as pool,
    ):
        for library in pool.map(lambda pair: pair[0].build_model(pair[1]), requested):
            libraries.append(library)
            progress.update(len(libraries), len(requested))
    return libraries


class BugInjector:
    """Injects the bugs that `--plant` names, in any number of designs."""

    def __init__(self, project: Project, names: Iterable[str]) -> None:
        self._project = project
        self._bugs = sorted((find_bug(project, name) for name in names), key=lambda bug: bug.number)
        self.copies = {
            design: InjectedSourceCopy(project, [bug for bug in self._bugs if bug.design == design])
            for design in {bug.design for bug in self._bugs}
        }

    def check_designs_selected(self, designs: set[str]) -> None:
        for bug in self._bugs:
            if bug.design not in designs:
                raise UsageError(f"--plant {bug.name}: no test of {bug.design} is selected")

    def get_changed_sources(self, design: str) -> dict[str, str]:
        changed = self.copies[design].changed if design in self.copies else {}
        return {file: encode_source(text).decode(errors="replace") for file, text in changed.items()}

    def list_affected_models(self, models: Iterable[str]) -> list[tuple[InjectedSourceCopy, str]]:
        designs = {model: self._project.manifest.models[model].design for model in models}
        return [(self.copies[design], model) for model, design in designs.items() if design in self.copies]

    def build_models(self, models: Iterable[str]) -> dict[str, str]:
        """Builds those of `models` that have an injected bug, and returns their libraries by model name."""
        requested = self.list_affected_models(models)
        libraries = build_injected_models(self._project, requested) if requested else []
        return {model: str(library) for (_, model), library in zip(requested, libraries, strict=True)}
