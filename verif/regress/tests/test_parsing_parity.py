"""Checks the runner's seed and time parsers against the cases that the C++ parsers are tested with."""

import argparse
import json
from pathlib import Path

import pytest

from playtest.commands.options import parse_seed
from playtest.support.times import parse_window

CASES = json.loads((Path(__file__).parents[2] / "lib/tests/parsing_cases.json").read_bytes())


@pytest.mark.parametrize(("text", "expected"), CASES["seeds"]["accepted"].items())
def test_accepts_seed(text, expected):
    assert parse_seed(text) == expected


@pytest.mark.parametrize("text", CASES["seeds"]["rejected"])
def test_rejects_seed(text):
    with pytest.raises(argparse.ArgumentTypeError):
        parse_seed(text)


@pytest.mark.parametrize(("text", "expected_ps"), CASES["times"]["accepted"].items())
def test_accepts_time(text, expected_ps):
    assert parse_window(text) == {"window_ps": expected_ps}


@pytest.mark.parametrize("text", CASES["times"]["rejected"])
def test_rejects_time(text):
    with pytest.raises(argparse.ArgumentTypeError):
        parse_window(text)
