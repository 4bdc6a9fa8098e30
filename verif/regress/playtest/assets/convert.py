"""Makes the files that an assets.toml describes, and compares them with those on disk."""

import os
from collections.abc import Iterator
from pathlib import Path

from ..support.errors import UsageError
from ..support.toml_config import read_toml
from .images import pack_images
from .memory import format_image, format_offset_table
from .recipe import AssetRecipe, ImageRom, SoundRom
from .sounds import pack_sounds

RECIPE_NAME = "assets.toml"


def find_recipes(path: Path) -> list[Path]:
    """Returns `path` if it is a file, or every assets.toml under it, except in hidden and build trees."""
    if not path.is_dir():
        return [path]
    recipes = []
    for directory, subdirectories, files in os.walk(path):
        subdirectories[:] = (
            [] if "CMakeCache.txt" in files else [name for name in subdirectories if name[0] != "."]
        )
        if RECIPE_NAME in files:
            recipes.append(Path(directory, RECIPE_NAME))
    return sorted(recipes)


def _generate_rom_files(rom: ImageRom | SoundRom, directory: Path) -> Iterator[tuple[str, str]]:
    if isinstance(rom, ImageRom):
        memory, palette = pack_images(rom, directory)
        for name in rom.palette_outputs:
            yield name, format_image(palette.pad_to_depth(1 << memory.width), Path(name))
    else:
        memory = pack_sounds(rom, directory)
    for name in rom.outputs:
        yield name, format_image(memory.pad_to_depth(rom.depth), Path(name))
    for name in rom.tables:
        yield name, format_offset_table(memory, Path(name))


def convert_recipe(recipe_path: Path) -> dict[Path, str]:
    """Returns the text of every output of `recipe_path` by path, without writing any file."""
    recipe = read_toml(recipe_path, AssetRecipe)
    roms: dict[str, ImageRom | SoundRom] = {f"pictures.{key}": rom for key, rom in recipe.pictures.items()}
    roms |= {f"sounds.{key}": rom for key, rom in recipe.sounds.items()}
    if not roms:
        raise UsageError(f"{recipe_path}: there is no [pictures.NAME] or [sounds.NAME] table")
    texts: dict[Path, str] = {}
    for key, rom in roms.items():
        try:
            for name, text in _generate_rom_files(rom, recipe_path.parent):
                path = Path(os.path.normpath(recipe_path.parent / name))
                if path in texts:
                    raise UsageError(f"{name} is written twice")
                texts[path] = text
        except UsageError as error:
            raise UsageError(f"{recipe_path}: {key}: {error}") from None
    return texts


def find_stale_outputs(recipe_path: Path) -> dict[Path, str]:
    """Returns the expected text of each output that is missing or differs."""
    return {
        path: text
        for path, text in convert_recipe(recipe_path).items()
        if not path.is_file() or path.read_text(encoding="utf-8-sig", errors="replace") != text
    }
