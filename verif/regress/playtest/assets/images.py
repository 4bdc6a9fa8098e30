"""Packs PNG files into a memory, one word per pixel, in row-major order."""

import warnings
from array import array
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from ..support.errors import UsageError
from .memory import MemoryImage
from .recipe import MAX_WORDS, ImageRom

TRANSPARENT = -1
# Pillow scales these samples to 8 bits, but leaves the file's transparent grey as it was.
_GREY_SCALES = {"L;2": 85, "L;4": 17}


@dataclass(frozen=True)
class SourceImage:
    path: Path
    width: int
    height: int
    pixels: list[int]  # 0xRRGGBB, or TRANSPARENT.

    def locate_pixel(self, pixel: int) -> str:
        y, x = divmod(self.pixels.index(pixel), self.width)
        return f"{self.path} at ({x}, {y})"


def _decode_rgba(image: Image.Image, raw_mode: str) -> bytes:
    transparent_value = image.info.get("transparency")
    if raw_mode == "I;16B":  # Pillow's own conversion clips 16-bit grey instead of scaling it.
        greys = array("H", image.tobytes("raw", "I;16N"))
        return bytes(
            byte for grey in greys for byte in (*[grey >> 8] * 3, 0 if grey == transparent_value else 255)
        )
    if transparent_value is not None and raw_mode == "RGB;16B":
        image.info["transparency"] = tuple(channel >> 8 for channel in transparent_value)
    if transparent_value is not None and raw_mode in _GREY_SCALES:
        image.info["transparency"] = transparent_value * _GREY_SCALES[raw_mode]
    return image.convert("RGBA").tobytes()


def read_image(path: Path, alpha_threshold: int) -> SourceImage:
    try:
        with (
            warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning),
            Image.open(path, formats=["PNG"]) as image,
        ):
            width, height = image.size
            if width * height > MAX_WORDS:
                raise UsageError(f"{path}: {width}x{height} is past the limit of {MAX_WORDS} pixels")
            data = _decode_rgba(image, str(image.tile[0].args))
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise UsageError(f"{path}: cannot be read as a PNG: {error}") from None
    channels = zip(*(data[channel::4] for channel in range(4)), strict=True)
    pixels = [
        r << 16 | g << 8 | b if alpha >= alpha_threshold else TRANSPARENT for r, g, b, alpha in channels
    ]
    return SourceImage(path, width, height, pixels)


def _quantize_colour(colour: int, channel_bits: tuple[int, int, int]) -> int:
    """Rounds each channel of `colour` to `channel_bits`, and packs them with red most significant."""
    word = 0
    for channel, bits in zip(colour.to_bytes(3), channel_bits, strict=True):
        word = word << bits | (channel * ((1 << bits) - 1) + 127) // 255
    return word


def _build_palette(
    rom: ImageRom, index_bits: int, images: list[SourceImage], used_colours: set[int]
) -> list[int]:
    """Returns the colour of each palette index."""
    reserved = [TRANSPARENT] if rom.transparency else []
    colours = sorted(used_colours - {TRANSPARENT}) if rom.palette is None else rom.palette
    capacity = (1 << index_bits) - len(reserved)
    if len(colours) > capacity:
        raise UsageError(
            f"{len(colours)} colours are {len(colours) - capacity} too many: "
            f"{index_bits} bits hold {capacity}" + (" and transparency" if rom.transparency else "")
        )
    if missing_colours := used_colours - {TRANSPARENT, *colours}:
        missing_colour = min(missing_colours)
        location = next(image for image in images if missing_colour in image.pixels).locate_pixel(
            missing_colour
        )
        raise UsageError(
            f"the palette lacks {len(missing_colours)} of the colours, "
            f"such as #{missing_colour:06x} in {location}"
        )
    return reserved + colours


def pack_images(rom: ImageRom, directory: Path) -> tuple[MemoryImage, MemoryImage]:
    """Returns the pixel memory and the palette memory, which is empty for direct colour."""
    images = [read_image(directory / name, rom.alpha_threshold) for name in rom.sources]
    for image in images:
        if not rom.transparency and TRANSPARENT in image.pixels:
            raise UsageError(f"transparency is false, but {image.locate_pixel(TRANSPARENT)} is transparent")
    used_colours = set().union(*(image.pixels for image in images))
    palette = MemoryImage(sum(rom.colour_bits))
    if rom.index_bits is None:
        memory = MemoryImage(palette.width + rom.transparency)
        opaque = rom.transparency << palette.width
        words = {
            colour: opaque | _quantize_colour(colour, rom.colour_bits)
            for colour in used_colours - {TRANSPARENT}
        } | {TRANSPARENT: 0}
    else:
        memory = MemoryImage(rom.index_bits)
        colours = _build_palette(rom, rom.index_bits, images, used_colours)
        words = {colour: index for index, colour in reversed(list(enumerate(colours)))}
        palette.words = [
            0 if colour == TRANSPARENT else _quantize_colour(colour, rom.colour_bits) for colour in colours
        ]
    for image in images:
        size = {"Width": image.width, "Height": image.height}
        memory.append_region(image.path, [words[pixel] for pixel in image.pixels], size)
    return memory, palette
