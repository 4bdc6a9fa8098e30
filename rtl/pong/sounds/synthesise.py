"""Writes Pong's four sounds beside this file. `./run_regress.py assets rtl/pong` then makes the ROM."""

import math
import struct
from pathlib import Path

RATE = 11_025
# The size of each file, which Player.bsv's addresses rely on, and its notes in hertz.
SOUNDS = {
    "serve": (1610, [523, 784]),
    "paddle": (900, [459]),
    "wall": (872, [226]),
    "out": (4388, [392, 330, 262, 196]),
}


def make_chunk(name: bytes, body: bytes) -> bytes:
    return name + struct.pack("<I", len(body)) + body + bytes(len(body) % 2)


def synthesise_notes(notes: list[int], sample_count: int) -> bytes:
    """Returns sample_count 8-bit samples: a clipped sine wave with a decaying envelope for each note."""
    samples = []
    for index in range(sample_count):
        note, elapsed = divmod(index * len(notes), sample_count)
        wave = math.sin(2 * math.pi * notes[note] * (elapsed / len(notes) + 1) / RATE)
        amplitude = 1 - 0.9 * elapsed / sample_count
        samples.append(round(127.5 + 127.5 * amplitude * max(-1, min(1, 2 * wave))))
    return bytes(samples)


def make_wav_file(name: str, size: int, notes: list[int]) -> bytes:
    """Returns a WAV file of size bytes, with a LIST chunk before the data chunk as audio editors write."""
    header = b"WAVE" + make_chunk(b"fmt ", struct.pack("<HHIIHH", 1, 1, RATE, RATE, 1, 8))
    header += make_chunk(b"LIST", b"INFO" + make_chunk(b"INAM", f"Pong: {name}\0".encode()))
    return make_chunk(b"RIFF", header + make_chunk(b"data", synthesise_notes(notes, size - len(header) - 16)))


if __name__ == "__main__":
    for sound, parameters in SOUNDS.items():
        Path(__file__).with_name(f"{sound}.wav").write_bytes(make_wav_file(sound, *parameters))
