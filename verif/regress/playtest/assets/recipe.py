"""The schema of assets.toml: the memories to generate, and their sources. Paths are relative to the file."""

import re
from typing import Annotated, Self

from pydantic import Field, PlainValidator, model_validator

from ..support.toml_config import StrictTomlModel

MAX_WORDS = 1 << 24


def _parse_colour(text: object) -> int:
    if not re.fullmatch(r"#[0-9a-fA-F]{6}", str(text)):
        raise ValueError(f"'{text}' is not a colour like #ff8000")
    return int(str(text)[1:], 16)


Colour = Annotated[int, PlainValidator(_parse_colour)]
ChannelBits = Annotated[int, Field(ge=1, le=8)]


class Rom(StrictTomlModel):
    sources: list[str] = Field(min_length=1)
    outputs: list[str] = Field(min_length=1)
    tables: list[str] = []
    depth: int | None = Field(default=None, ge=1, le=MAX_WORDS)


class ImageRom(Rom):
    index_bits: int | None = Field(default=None, ge=1, le=24)
    palette: list[Colour] | None = None
    palette_outputs: list[str] = []
    colour_bits: tuple[ChannelBits, ChannelBits, ChannelBits] = (8, 8, 8)
    transparency: bool = True
    alpha_threshold: int = Field(default=128, ge=0, le=255)

    @model_validator(mode="after")
    def _require_index_bits(self) -> Self:
        if self.index_bits is None and (self.palette is not None or self.palette_outputs):
            raise ValueError("a palette needs index_bits")
        return self


class SoundRom(Rom):
    headers: bool = True
    rate: int | None = None
    sample_bits: int | None = None
    channels: int | None = None


class AssetRecipe(StrictTomlModel):
    pictures: dict[str, ImageRom] = {}
    sounds: dict[str, SoundRom] = {}
