"""Packs WAV files into a memory of bytes."""

import wave
from pathlib import Path

from ..support.errors import UsageError
from .memory import MemoryImage
from .recipe import MAX_WORDS, SoundRom


def _read_sound(path: Path, rom: SoundRom) -> bytes:
    try:
        if path.stat().st_size > MAX_WORDS:
            raise UsageError(f"{path}: the file is past the limit of {MAX_WORDS} bytes")
        with wave.open(str(path), "rb") as sound:
            parameters = sound.getparams()
            samples = sound.readframes(parameters.nframes)
        file_bytes = path.read_bytes()
    except (OSError, EOFError, RuntimeError, wave.Error) as error:
        raise UsageError(f"{path}: cannot be read as a PCM WAV: {str(error) or 'it ends early'}") from None
    if missing_bytes := parameters.nframes * parameters.sampwidth * parameters.nchannels - len(samples):
        raise UsageError(f"{path}: the file ends {missing_bytes} bytes before its samples do")
    for name, expected, actual in (
        ("rate", rom.rate, parameters.framerate),
        ("sample_bits", rom.sample_bits, parameters.sampwidth * 8),
        ("channels", rom.channels, parameters.nchannels),
    ):
        if expected not in {None, actual}:
            raise UsageError(f"{path}: {name} is {actual}, not {expected}")
    return file_bytes if rom.headers else samples


def pack_sounds(rom: SoundRom, directory: Path) -> MemoryImage:
    memory = MemoryImage(8)
    for name in rom.sources:
        data = _read_sound(directory / name, rom)
        memory.append_region(directory / name, list(data), {"Length": len(data)})
    if not memory.words:
        raise UsageError("the sounds have no samples")
    return memory
