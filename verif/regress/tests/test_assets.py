import argparse
import random
import struct
import zlib
from pathlib import Path

import pytest
from PIL import Image

from playtest.assets.convert import convert_recipe, find_recipes, find_stale_outputs
from playtest.commands import assets as command
from playtest.support.errors import UsageError

REPOSITORY = Path(__file__).parents[3]
RED, BLUE, TRANSPARENT = (255, 0, 0, 255), (0, 0, 255, 255), (9, 9, 9, 0)
IMAGE_RECIPE = '[pictures.p]\nsources = ["a.png"]\noutputs = ["a.hex"]\n'
SOUND_RECIPE = '[sounds.s]\nsources = ["a.wav"]\noutputs = ["a.hex"]\n'


@pytest.fixture(autouse=True)
def temporary_working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_png(pixels, name="a.png", height=1):
    image = Image.new("RGBA", (len(pixels) // height, height))
    image.putdata(pixels)
    image.save(name)


def write_raw_png(depth, colour_type, row, **chunks):
    """Writes a two-pixel a.png, in formats that Pillow cannot write."""
    header = struct.pack(">IIBBBBB", 2, 1, depth, colour_type, 0, 0, 0)
    chunks = {"IHDR": header, **chunks, "IDAT": zlib.compress(b"\0" + bytes.fromhex(row)), "IEND": b""}
    data = b"\x89PNG\r\n\x1a\n"
    for name, body in chunks.items():
        tagged = name.encode() + body
        data += len(body).to_bytes(4) + tagged + zlib.crc32(tagged).to_bytes(4)
    Path("a.png").write_bytes(data)


def write_wav(samples, name="a.wav", extra=b""):
    body = b"WAVEfmt " + struct.pack("<IHHIIHH", 16, 1, 1, 11025, 11025, 1, 8) + extra
    body += b"data" + struct.pack("<I", len(samples)) + samples
    Path(name).write_bytes(b"RIFF" + struct.pack("<I", len(body)) + body)
    return list(Path(name).read_bytes())


def convert_text(recipe):
    Path("assets.toml").write_text(recipe)
    return {str(path): text for path, text in convert_recipe(Path("assets.toml")).items()}


def parse_hex_words(text):
    return [int(word, 16) for line in text.splitlines()[1:] for word in line.split()]


def run_assets(*argv):
    parser = argparse.ArgumentParser()
    command.add_arguments(parser)
    return command.main(parser.parse_args(argv))


def test_repository_memory_images_are_current():
    assert [path for recipe in find_recipes(REPOSITORY) for path in find_stale_outputs(recipe)] == []


def test_direct_colour_rounds_channels_with_alpha_in_msb():
    write_png([RED, (8, 9, 0x77, 100), (255, 255, 255, 99)])
    files = convert_text(IMAGE_RECIPE + "colour_bits = [4, 4, 4]\nalpha_threshold = 100")
    assert parse_hex_words(files["a.hex"]) == [0x1F00, 0x1017, 0]


def test_explicit_palette_follows_transparent_index():
    write_png([BLUE, TRANSPARENT, RED])
    files = convert_text(
        IMAGE_RECIPE + 'index_bits = 2\npalette = ["#FF0000", "#0000ff"]\npalette_outputs = ["p.hex"]'
    )
    assert parse_hex_words(files["a.hex"]) == [2, 0, 1]
    assert parse_hex_words(files["p.hex"]) == [0, 0xFF0000, 0x0000FF, 0]


@pytest.mark.parametrize("bits", range(1, 10))
def test_derived_palette_round_trips_image(bits):
    rng = random.Random(bits)
    colours = rng.sample(range(1 << 24), 1 << bits)
    pixels = rng.choices(colours, k=600)
    write_png([(*pixel.to_bytes(3), 255) for pixel in pixels], height=20)
    files = convert_text(
        IMAGE_RECIPE + f'index_bits = {bits}\ntransparency = false\npalette_outputs = ["p.hex"]'
    )
    palette = parse_hex_words(files["p.hex"])
    assert [palette[index] for index in parse_hex_words(files["a.hex"])] == pixels


@pytest.mark.parametrize(
    ("depth", "colour_type", "row", "chunks", "expected"),
    [
        (1, 0, "80", {}, [0x1FFFFFF, 0x1000000]),
        (1, 0, "80", {"tRNS": b"\0\1"}, [0, 0x1000000]),
        (2, 0, "60", {"tRNS": b"\0\2"}, [0x1555555, 0]),
        (4, 0, "37", {"tRNS": b"\0\7"}, [0x1333333, 0]),
        (8, 0, "4080", {"tRNS": b"\0\x80"}, [0x1404040, 0]),
        (16, 0, "4040 4041", {"tRNS": b"\x40\x41"}, [0x1404040, 0]),
        (8, 4, "40ff 4000", {}, [0x1404040, 0]),
        (16, 4, "4040ffff 40407000", {}, [0x1404040, 0]),
        (4, 3, "10", {"PLTE": b"\1\2\3\4\5\6", "tRNS": b"\0"}, [0x1040506, 0]),
        (16, 2, "101020203030 ff000000ff00", {"tRNS": b"\xff\0\0\0\xff\0"}, [0x1102030, 0]),
        (16, 6, "101020203030ffff 1010202030300000", {}, [0x1102030, 0]),
    ],
)
def test_reads_all_png_colour_types(depth, colour_type, row, chunks, expected):
    write_raw_png(depth, colour_type, row, **chunks)
    assert parse_hex_words(convert_text(IMAGE_RECIPE)["a.hex"]) == expected


def test_vendor_formats_hold_three_bit_words():
    write_png([RED, BLUE])
    files = convert_text(IMAGE_RECIPE.replace('"a.hex"', '"a.MIF", "a.coe"') + "index_bits = 3\ndepth = 3")
    assert files["a.MIF"].split("\n", 1)[1] == (
        "DEPTH = 3;\nWIDTH = 3;\nADDRESS_RADIX = HEX;\nDATA_RADIX = HEX;\n"
        "CONTENT\nBEGIN\n0 : 2;\n1 : 1;\n2 : 0;\nEND;\n"
    )
    assert files["a.coe"].endswith("radix=16;\nmemory_initialization_vector=\n2,\n1,\n0;\n")


def test_package_declares_image_offsets():
    write_png([RED] * 3)
    write_png([BLUE] * 8, "big-bird.png", height=2)
    table = convert_text(
        IMAGE_RECIPE.replace('"a.png"', '"a.png", "big-bird.png"') + 'tables = ["art_pkg.sv"]'
    )
    for line in ("package art_pkg;", "BigBirdStart = 3;", "BigBirdWidth = 4;", "BigBirdHeight = 2;"):
        assert line in table["art_pkg.sv"]


def test_sounds_are_packed_with_or_without_headers():
    first, second = write_wav(b"\1\2", extra=b"LIST\3\0\0\0abc\0"), write_wav(b"\3\4\5\6", "b.wav")
    recipe = SOUND_RECIPE.replace('"a.wav"', '"a.wav", "b.wav"') + 'tables = ["starts.hex"]\n'
    files = convert_text(recipe)
    assert parse_hex_words(files["a.hex"]) == first + second
    assert parse_hex_words(files["starts.hex"]) == [0, 58, 106]
    assert parse_hex_words(convert_text(recipe + "headers = false")["a.hex"]) == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        (IMAGE_RECIPE + "index_bits = 1", "2 colours are 1 too many"),
        (IMAGE_RECIPE + "depth = 1", "overflows by 2 words"),
        (IMAGE_RECIPE + 'index_bits = 2\npalette = ["#ff0000"]', r"#0000ff in a.png at \(2, 0\)"),
        (IMAGE_RECIPE + 'index_bits = 2\npalette = ["red"]', "'red' is not a colour"),
        (IMAGE_RECIPE + 'palette = ["#ff0000"]', "needs index_bits"),
        (IMAGE_RECIPE + "transparency = false", r"a.png at \(1, 0\) is transparent"),
        (IMAGE_RECIPE.replace("a.hex", "a.png"), "ends in one of"),
        (IMAGE_RECIPE.replace("a.png", "a.wav"), "a.wav: cannot be read as a PNG"),
        (IMAGE_RECIPE.replace("a.png", "none.png"), "none.png: cannot be read"),
        (IMAGE_RECIPE + SOUND_RECIPE, "a.hex is written twice"),
        (SOUND_RECIPE + "depth = 40", "overflows by 8 words"),
        (SOUND_RECIPE + "rate = 8000", "a.wav: rate is 11025, not 8000"),
        (SOUND_RECIPE.replace("a.wav", "a.png"), "a.png: cannot be read as a PCM WAV"),
        (SOUND_RECIPE.replace("a.wav", "cut.wav"), "cut.wav: the file ends 3 bytes before"),
        ("", "there is no"),
    ],
)
def test_invalid_recipe_reports_cause(recipe, message):
    write_png([RED, TRANSPARENT, BLUE])
    Path("cut.wav").write_bytes(bytes(write_wav(b"\1\2\3\4")[:-3]))
    with pytest.raises(UsageError, match=f"assets.toml: .*{message}"):
        convert_text(recipe)


def test_check_fails_until_the_outputs_are_written(capsys):
    write_png([RED])
    Path("assets.toml").write_text(IMAGE_RECIPE)
    assert run_assets("--check") == 1
    assert not Path("a.hex").exists()
    assert (run_assets(), run_assets("--check")) == (0, 0)
    Path("a.hex").write_bytes(Path("a.hex").read_bytes().replace(b"\n", b"\r\n"))
    assert run_assets("--check") == 0
    write_png([BLUE])
    capsys.readouterr()
    assert run_assets("--check", "assets.toml") == 1
    assert "a.hex is stale" in capsys.readouterr().out


def test_directory_without_recipe_is_rejected():
    with pytest.raises(UsageError, match="holds no assets"):
        run_assets("--check")
