"""Classifies the output files of a run for display."""

from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from ..results.records import Run

_MAX_FILES = 12  # Per category: images and other files.
_IMAGE_SUFFIXES = (".png", ".gif", ".jpg", ".jpeg", ".webp")
_IMAGE_ORDER = {"expected": 0, "actual": 1, "difference": 2}
_MAX_LOG_BYTES = 12_000


@dataclass(frozen=True)
class Attachment:
    path: str  # Relative to the output directory.
    label: str


@dataclass(frozen=True)
class Attachments:
    images: list[Attachment]
    others: list[Attachment]
    omitted_count: int


def resolve_result_file(output_directory: Path, name: str) -> Path | None:
    """Returns the path of `name`, or None if it is missing or outside `output_directory`."""
    file = (output_directory / name).resolve()  # Results may come from another machine.
    return file if file.is_relative_to(output_directory.resolve()) and file.is_file() else None


def is_frame(name: str) -> bool:
    path = PurePosixPath(name)
    return path.parent.name == "film" and path.suffix == ".png" and path.stem.isdecimal()


def collect_attachments(run: Run, output_directory: Path) -> Attachments:
    """Returns the files of `run`, except its log, waveform and animation frames, which are shown
    separately.
    """
    files = [
        Attachment(name, name.rpartition(f"{run.test}/{run.seed}/")[2])
        for name in run.files
        if name not in (run.log, run.waveform)
        and not is_frame(name)
        and resolve_result_file(output_directory, name)
    ]
    files.sort(key=lambda file: _IMAGE_ORDER.get(PurePosixPath(file.path).stem, len(_IMAGE_ORDER)))
    images = [file for file in files if file.path.lower().endswith(_IMAGE_SUFFIXES)][:_MAX_FILES]
    others = [file for file in files if not file.path.lower().endswith(_IMAGE_SUFFIXES)][:_MAX_FILES]
    return Attachments(images, others, len(files) - len(images) - len(others))


def read_log_excerpt(run: Run, output_directory: Path) -> str:
    """Returns the head and tail of the log of `run`, without reading the middle."""
    file = resolve_result_file(output_directory, run.log)
    if not file:
        return ""
    skipped = file.stat().st_size - _MAX_LOG_BYTES
    with file.open("rb") as log:
        text = log.read(_MAX_LOG_BYTES // 3)
        if skipped > 0:
            log.seek(len(text) + skipped)
            text += f"\n[{skipped:,} bytes omitted]\n".encode()
        return (text + log.read(_MAX_LOG_BYTES)).decode(errors="replace").replace("\r\n", "\n")
