"""Tests of the manual. docs/how-to/develop-playtest.md describes the conventions that they enforce."""

import re
import subprocess

from harness import REPOSITORY
from playtest.tools import require_tool

DOCS = REPOSITORY / "docs"
PAGES = sorted(
    {*DOCS.rglob("*.md"), *REPOSITORY.glob("*.md"), *REPOSITORY.glob("*/README.md")}
    | {*REPOSITORY.glob("examples/*/README.md")}
)
INCLUDE_DIRECTORIES = ["verif", "verif/lib/include", "verif/lib/systemc/include", "docs/examples"]
CPP_BLOCK = re.compile(r"^(?:```cpp|<!-- cpp)\n(.*?)^(?:```|-->)", re.DOTALL | re.MULTILINE)
INCLUDE = re.compile(r"^#include .*", re.MULTILINE)


def extract_cpp(page):
    """Returns the visible and hidden C++ blocks of page, each with a #line directive."""
    text = page.read_text()
    line_numbers = {block: text.count("\n", 0, block.start(1)) + 1 for block in CPP_BLOCK.finditer(text)}
    return "".join(f'#line {line_number} "{page}"\n{block[1]}' for block, line_number in line_numbers.items())


def compile_pages(pages):
    """Compiles pages as one translation unit, each in its own namespace, and returns the errors."""
    code = "".join(f"namespace page_{index} {{\n{extract_cpp(page)}}}\n" for index, page in enumerate(pages))
    includes = dict.fromkeys(["#include <Demo.hpp>", *INCLUDE.findall(code)])
    source = "\n".join([*includes, "using namespace playtest;", INCLUDE.sub("", code)])
    flags = ["-std=c++20", "-fsyntax-only", "-Werror=unused-result", '-DPLAYTEST_BENCH="docs.examples"']
    command = [
        require_tool("g++"),
        *flags,
        *(f"-I{directory}" for directory in INCLUDE_DIRECTORIES),
        "-xc++",
        "-",
    ]
    result = subprocess.run(command, cwd=REPOSITORY, input=source, capture_output=True, text=True)
    return result.stderr if result.returncode else ""


def find_links(page):
    """Returns the target file and the anchor of each relative link in page."""
    links = re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", CPP_BLOCK.sub("", page.read_text()))
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in links]


def find_anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text().lower(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]


def test_cpp_blocks_compile():
    errors = compile_pages(PAGES)
    assert not errors, errors


def test_cpp_extraction_keeps_order_and_line_numbers(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("Text\n<!-- cpp\nint a;\n-->\n```sh\nls\n```\n```cpp\nint b;\n```\n")
    assert extract_cpp(page) == f'#line 3 "{page}"\nint a;\n#line 9 "{page}"\nint b;\n'


def test_api_reference_is_up_to_date():
    result = subprocess.run([REPOSITORY / "ci/api-reference", "--check"], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def test_link_targets_exist():
    broken_links = [
        f"{page}: {target}#{anchor}"
        for page in PAGES
        for target, anchor in find_links(page)
        if not target.exists() or (anchor and anchor not in find_anchors(target))
    ]
    assert not broken_links, "\n".join(broken_links)


def test_every_page_is_reachable_from_index():
    unreached_pages = set(DOCS.rglob("*.md"))
    queue = [DOCS / "README.md"]
    for page in queue:
        if page in unreached_pages:
            unreached_pages.remove(page)
            queue += [target for target, _ in find_links(page)]
    assert not unreached_pages


def test_troubleshooting_messages_occur_in_sources():
    """Each row starts with the quoted messages, in which `...` replaces a variable part."""
    directories = ["verif/lib", "verif/agents", "verif/primitives", "verif/regress/playtest"]
    files = [file for directory in directories for file in (REPOSITORY / directory).rglob("*")]
    sources = "\n".join(
        file.read_text()
        for file in files
        if file.suffix in {".cpp", ".hpp", ".py", ".cmake", ".sv", ".svh", ".tcl"}
        and "tests" not in file.relative_to(REPOSITORY).parts
    )
    sources = re.sub(r'"\s*\n\s*f?"', "", sources)  # Joins adjacent string literals.
    cells = re.findall(r"^\| (`.*?) \|", (DOCS / "how-to/troubleshooting.md").read_text(), re.MULTILINE)
    messages = [message for cell in cells for message in re.findall("`(.*?)`", cell)]
    assert messages
    missing_messages = [
        message for message in messages if not all(part.strip() in sources for part in message.split("..."))
    ]
    assert not missing_messages, "\n".join(missing_messages)
