"""The build of a testbench that a command runs: a snapshot of its executable, libraries and models."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from ..model.record import BuildRecord, find_build_record
from .snapshots import SnapshotStore, list_linked_libraries


@dataclass(frozen=True)
class BenchBuild:
    executable: Path
    binaries: list[Path]  # The executable, and its shared libraries and models.
    model_records: dict[str, BuildRecord]  # By model name.


def create_bench_snapshot(
    store: SnapshotStore, name: str, executable: Path, model_libraries: Mapping[str, Path]
) -> BenchBuild:
    """The snapshot has the layout of the build directory, in which an executable finds its models."""
    executable_path = f"benches/{executable.name}"
    files = {executable_path: executable, **list_linked_libraries(executable)}
    links, records = {}, {}
    for model, library in model_libraries.items():
        files[f"models/{model}/model.so"] = library
        links[f"models/{model}/data"] = library.with_name("data").resolve()
        if record := find_build_record(library.parent):
            records[model] = record
    binary_paths = list(files)
    if (replay_list := Path(f"{executable}.replays")).exists():
        files[f"{executable_path}.replays"] = replay_list
    snapshot = store.create_snapshot(name, files, links)
    return BenchBuild(snapshot / executable_path, [snapshot / path for path in binary_paths], records)


def create_model_snapshot(store: SnapshotStore, name: str, library: Path) -> Path:
    """Returns an immutable copy of the model `library`."""
    links = {"data": library.with_name("data").resolve()}
    return store.create_snapshot(name, {library.name: library}, links) / library.name
