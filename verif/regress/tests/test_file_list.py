import pytest

from playtest.design.importers import import_file
from playtest.design.importers.file_list import read_file_list
from playtest.design.importers.snapshot import format_snapshot
from playtest.support.errors import UsageError


@pytest.fixture
def root(tmp_path):
    for name in ("rtl/a.sv", "rtl/b c.v", "lib/d.v", "lib/notes.txt", "sim/e.v"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    return tmp_path


def read_list_text(root, text):
    (root / "sim/all.f").write_text(text, newline="")
    return read_file_list(root / "sim/all.f")


def test_reads_bom_crlf_comments_and_variables(root, monkeypatch):
    monkeypatch.setenv("TOP", str(root))
    (root / "sim/more.F").write_text("e.v")
    text = (
        "\ufeff+incdir+../rtl+$(TOP)/lib -DA -D B=2\r\n\r\n"
        '/* x.v\r\n y.v */ rtl\\a.sv // z.v\r\n"rtl/b c.v"\r\n'
        "+define+C=1+D +libext+.v -y ${TOP}/lib\r\n-f more.F"
    )
    result = read_list_text(root, text)
    assert result.sources == [root / name for name in ("rtl/a.sv", "rtl/b c.v", "sim/e.v")]
    assert result.library_directories == [root / "lib"]
    assert result.include_directories == [root / "rtl", root / "lib", root / "lib"]
    assert result.defines == {"A": "", "B": "2", "C": "1", "D": ""}
    result.config_files[0].write_text(format_snapshot(result))
    flattened = import_file(result.config_files[0])
    assert (flattened.sources, flattened.include_directories, flattened.defines) == (
        result.sources,
        result.include_directories,
        result.defines,
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("e.v\n\nrtl/x.sv", "all.f:3: rtl/x.sv does not exist"),
        ("$NO_SUCH_ROOT/e.v", "all.f:1: the environment variable NO_SUCH_ROOT is not set"),
        ("e.v\n-top x", "all.f:2: Playtest does not know the option -top"),
        ("-f", "all.f:1: -f needs a value"),
        ("-f all.f", "all.f: the list includes itself"),
    ],
)
def test_error_names_the_file_and_line(root, text, cause):
    with pytest.raises(UsageError, match=cause):
        read_list_text(root, text)
