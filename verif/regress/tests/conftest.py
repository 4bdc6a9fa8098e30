import pytest

from harness import Sandbox


@pytest.fixture
def toy(tmp_path):
    """A fresh project whose benches are a script. Its path has a space and an accent."""
    return Sandbox(tmp_path / "projet d'été", "scripted")


@pytest.fixture(scope="session")
def compiled_project(tmp_path_factory):
    """Returns a function that copies and builds a project in fixtures/ with compiled benches."""

    def build_project(name):
        sandbox = Sandbox(tmp_path_factory.mktemp(name) / "été 1", name)
        sandbox("list")
        return sandbox

    return build_project
