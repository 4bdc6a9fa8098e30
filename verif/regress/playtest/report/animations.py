"""Writes one animation per design from the frames (`film/NNN.png`) that a video monitor saved."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ..results.records import Run
from ..support.manifest import claim_file
from .files import is_frame, resolve_result_file
from .site import make_slug

_MAX_FRAMES = 120
_MAX_FRAME_SIZE = (640, 480)
_FRAME_MILLISECONDS = 70
_LAST_FRAME_MILLISECONDS = 1000


@dataclass(frozen=True)
class Animation:
    run: Run
    file: str  # Relative to the report directory.
    frames: int
    problem: str = ""  # The error message, if `file` is empty.


def write_animations(runs: Iterable[Run], output_directory: Path, directory: Path) -> list[Animation]:
    """Writes to `directory` an animation of each design's passing run with the most frames."""
    longest: dict[str, tuple[list[Path], Run]] = {}
    for run in runs:
        if run.files and run.verdict == "pass":
            frames = [
                file
                for name in run.files
                if is_frame(name) and (file := resolve_result_file(output_directory, name))
            ]
            if len(frames) > len(longest.get(run.design, [[]])[0]):
                longest[run.design] = sorted(frames, key=lambda frame: int(frame.stem)), run
    return [
        _write_animation(run, frames[:_MAX_FRAMES], directory / f"film-{make_slug(design)}.webp")
        for design, (frames, run) in longest.items()
    ]


def _write_animation(run: Run, frames: list[Path], file: Path) -> Animation:
    from PIL import Image

    images: list[Image.Image] = []
    try:
        for frame in frames:
            with Image.open(frame, formats=["PNG"]) as image:
                image.thumbnail(_MAX_FRAME_SIZE)
                images.append(image.convert("RGB").resize((images or [image])[0].size))
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        return Animation(run, "", 0, f"film/{frames[len(images)].name} is not a readable image")
    durations = [_FRAME_MILLISECONDS] * (len(images) - 1) + [_LAST_FRAME_MILLISECONDS]
    first, *rest = images
    claim_file(file)
    first.save(
        file, save_all=True, append_images=rest, duration=durations, lossless=True, method=0, quality=0
    )
    return Animation(run, file.name, len(images))
