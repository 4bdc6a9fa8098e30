"""The report, opened from file:// in headless Chromium."""

import json
import re
import shutil
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from PIL import Image
from selenium import webdriver
from selenium.webdriver.common.by import By

from harness import make_failure_step
from playtest.report.pages import write_report
from playtest.report.site import Site
from playtest.results.output_directory import load_regression
from playtest.results.records import Run, make_failure_buckets
from playtest.tools import require_tool

MARKUP = "</pre></title>\"'><img src=x onerror=document.title='ran'><script>document.title='ran'</script>"
COLOURS = [(255, 0, 0), (0, 255, 0), (0, 0, 255)]


class ReportBrowser:
    def __init__(self, driver):
        self.driver = driver

    def open_page(self, output_directory, page="index.html"):
        self.driver.get((output_directory / "report" / page).as_uri())

    def find_elements(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def get_texts(self, selector):
        """Returns the visible text of each element that matches `selector`."""
        return [" ".join(element.text.split()) for element in self.find_elements(selector)]

    def click_link(self, text):
        self.driver.find_element(By.LINK_TEXT, text).click()

    def check_every_page(self, output_directory):
        """Asserts that each page loads without errors, runs only site.js, and links only to existing
        results.
        """
        self.driver.get_log("browser")
        for page in sorted((output_directory / "report").glob("*.html")):
            self.open_page(output_directory, page.name)
            assert self.driver.title != "ran"
            assert len(self.find_elements("script")) == 1 and not self.find_elements("[onerror]")
            assert not re.search("[\x00-\x08\x0b-\x1f]", page.read_text())
            addresses = "return [...document.querySelectorAll('a[href], [src]')].map(e => e.href ?? e.src)"
            for address in map(urlsplit, set(self.driver.execute_script(addresses))):
                file = Path(unquote(address.path))
                assert (
                    address.scheme == "file" and file.is_relative_to(output_directory) and file.is_file()
                ), address
            assert self.driver.get_log("browser") == []


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = str(require_tool("chromium"))
    for flag in ["headless", "no-sandbox", "disable-dev-shm-usage", "window-size=1280,900"]:
        options.add_argument(f"--{flag}")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND")  # Offline.
    options.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
    with webdriver.Chrome(options, webdriver.ChromeService(str(require_tool("chromedriver")))) as driver:
        yield ReportBrowser(driver)


@pytest.fixture
def make_image_step(tmp_path):
    """Returns a function that builds a script step that saves single-colour images."""

    def make_step(*names):
        for number, name in enumerate(names):
            (tmp_path / "saved" / name).parent.mkdir(parents=True, exist_ok=True)
            Image.new("RGB", (32, 24), COLOURS[number % 3]).save(tmp_path / "saved" / name)
        return {"copy": str(tmp_path / "saved"), "files": list(names)}

    return make_step


def test_report_of_passing_regression(toy, browser, make_image_step, tmp_path):
    steps = {
        f"toy.block.quick/{seed}": {"metrics": {"margin": m}} for seed, m in [(1, 30), (2, -2.5), (3, 4)]
    }
    steps["toy.top.boots"] = make_image_step(
        "film/000.png", "film/001.png", "film/002.png", "last frame#1.png"
    )
    toy.write_script(steps | {"*": {"cpu_seconds": 0.001}})
    for _ in range(3):
        toy("run", "--suite", "nightly")
    output_directory = Path(shutil.move(toy.output_directory, tmp_path / "unpacked artifact"))

    browser.open_page(output_directory)
    assert browser.get_texts("main > :first-child.good h1") == ["PASSED: 16 of 16 runs passed"]
    assert not browser.find_elements(".failure")
    assert browser.get_texts("#designs td")[1:5] == ["16 / 16", "100%", "100% (75% raw)", "100%"]
    assert [
        animation.get_property("naturalWidth") for animation in browser.find_elements("#animations img")
    ] == [32]
    with Image.open(output_directory / "report/film-toy.webp") as animation:
        assert [
            animation.seek(n) or animation.convert("RGB").getpixel((9, 9)) for n in range(animation.n_frames)
        ] == COLOURS

    browser.click_link("1 feature without a test")
    assert browser.get_texts(".plan tr.bad") == ["no test Nobody tests this Nothing checks this."]
    assert browser.get_texts(".unplanned") == ["In no feature: toy.block.soak"]
    browser.click_link("Metrics")
    assert browser.get_texts(".metrics td")[:5] == [
        "margin toy.block.quick",
        "3",
        "-2.5 seed 2",
        "10.5",
        "30 seed 1",
    ]
    browser.click_link("Tests")
    assert browser.get_texts("figcaption") == ["toy.top.boots, seed 1: last frame#1.png"]
    browser.click_link("Trends")
    assert browser.get_texts("#history td:nth-child(3)") == ["16 / 16"] * 3
    assert [len(chart.find_elements(By.CLASS_NAME, "dot")) for chart in browser.find_elements("svg")] == [
        3,
        9,
        3,
    ]
    browser.check_every_page(output_directory)


def test_holes_link_from_plan_to_bin_and_source(toy, browser):
    toy("run", "--seeds", "2")
    browser.open_page(toy.output_directory, "plan.html")
    assert browser.get_texts(".plan tr.warn .badge") == ["holes"]
    browser.click_link("modes.mode.m[3]")
    assert browser.get_texts(":target") == ["m[3] 0"]
    assert browser.get_texts(".bins li") == ["m[0] 0", "m[1] 2", "m[2] 2", "m[3] 0", "reserved ignored"]
    browser.click_link("toy.sv")
    assert browser.get_texts(".source tr.bad") == ["6 0 if (mode_i == 0) busy_o = 0;branch [if] never hit"]
    assert browser.get_texts("#L7.good") == ["7 4 else busy_o = 1;"]
    assert "waived: Two bits have no fifth value." in browser.get_texts("#L10.quiet")[0]


def test_report_groups_failures_into_buckets(toy, browser, make_image_step):
    steps = {"toy.block.quick": make_failure_step("old", log="the story so far", file="toy.sv", line=6)}
    toy.write_script(steps)
    toy("run", "--seeds", "50", status=1)
    steps["toy.block.soak"] = make_failure_step(
        "screen differs", **make_image_step("s/difference.png", "s/expected.png")
    )
    steps |= {f"toy.top.boots/{seed}": make_failure_step("hangs", verdict="timeout") for seed in (7, 9)}
    toy.write_script(steps)
    toy("run", "--suite", "nightly", "--seeds", "49", "--first-seed", "2", status=1)

    browser.open_page(toy.output_directory)
    assert browser.get_texts(".verdict.bad h1") == ["FAILED: 47 of 148 runs passed (99 fail, 2 timeout)"]
    assert [re.sub(r" since \S+", "", text) for text in browser.get_texts(".failure h3")] == [
        "new toy screen differs 49 runs of 1 test",
        "new toy hangs 2 runs of 1 test",
        "known toy old 50 runs of 1 test",
    ]
    assert "debug toy.block.soak --seed 50" in browser.get_texts("#cause-1 .command code")[0]
    assert browser.get_texts("#cause-1 figcaption") == ["s/expected.png", "s/difference.png"]
    assert (
        browser.find_elements("#cause-2 [download]")[0]
        .get_property("href")
        .endswith("toy.top.boots/7/waves.fst")
    )
    browser.click_link("1 known cause")
    assert browser.get_texts(":target .log pre") == [""]
    browser.find_elements(":target .log summary")[0].click()
    assert browser.get_texts(":target .log pre")[0].startswith("the story so far")
    browser.click_link("toy.sv:6")
    assert "if (mode_i == 0)" in browser.get_texts(":target")[0]
    assert browser.get_texts("header .badge.bad")[0].startswith("FAILED")
    browser.check_every_page(toy.output_directory)


def test_report_of_injected_bug(compiled_project, browser):
    project = compiled_project("lookup")
    project("run", "--seeds", "20", "--plant", "lookup/1", status=1)
    browser.open_page(project.output_directory)
    [cause] = browser.get_texts(".failure")
    assert "20 runs of 1 test" in cause and "wrong square" in cause and "--plant lookup/1" in cause
    assert browser.get_texts("#designs td")[1:5] == ["0 / 20", "no data", "no data", "no data"]
    browser.check_every_page(project.output_directory)


def test_markup_and_control_bytes_are_escaped(toy, browser):
    text = f"\x1b[2J\x00{MARKUP}"
    toy.edit_file("plan.toml", '"Nobody tests this"', json.dumps(text))
    toy.edit_file("toy.sv", "endmodule", f"endmodule // {MARKUP}")
    toy.edit_file("waivers.toml", '"Two bits have no fifth value."', json.dumps(text))
    points = [{"kind": "functional", "group": "modes", "point": "mode", "bin": text}]
    points.append({"kind": "line", "file": "toy.sv", "line": 10, "comment": text})
    failing_step = make_failure_step(text, log=text, file=text, when=text, files=["../../../../../plan.toml"])
    toy.write_script(
        {"points": points, "toy.top.boots": failing_step, "*": {"metrics": {text: 1, "none": None}}}
    )
    for _ in range(2):
        toy(status=1)
    (toy.output_directory / "runs/toy.top.boots/1/run.log").write_bytes(
        b"first \xff\x07" + b"x" * 30_000_000 + b"last"
    )
    write_report(load_regression(toy.output_directory), toy.output_directory)

    browser.check_every_page(toy.output_directory)
    browser.open_page(toy.output_directory)
    assert MARKUP in browser.get_texts(".failure h3")[0]
    log = browser.find_elements(".log pre")[0].get_property("textContent")
    assert re.fullmatch(r"first \ufffd\ufffdx+\n\[[\d,]+ bytes omitted\]\nx+last", log) and len(log) < 20_000


def test_report_shows_build_failure_and_missing_shard(toy, browser, tmp_path):
    toy("run", "--shard", "1/2")
    toy("merge", toy.output_directory, "--out", tmp_path / "merged", status=2)
    browser.open_page(tmp_path / "merged")
    assert browser.get_texts(".verdict.bad li") == ["shard 2/2 is missing"]
    toy.edit_file("toy.sv", "endmodule", "")
    toy(status=3)
    browser.open_page(toy.output_directory)
    assert "syntax error" in browser.get_texts(".verdict.bad ~ .failure pre")[0]
    browser.check_every_page(toy.output_directory)


def test_page_size_is_bounded(toy):
    toy()
    regression = load_regression(toy.output_directory)
    design = regression.designs["toy"]
    design.runs = regression.runs = [
        Run(
            "toy",
            "toy.top.boots",
            n,
            "fail",
            n,
            1,
            0,
            signature=f"cause {n % 5000}",
            metrics={f"m{n % 3000}": n},
        )
        for n in range(30_000)
    ]
    regression.failures = make_failure_buckets(regression.runs)
    design.inputs.sources["toy.sv"] += "// more\n" * 100_000
    kind = type(design.coverage.points[0])
    cross = [kind("functional", group="g", point="x", bin=f"b{n}", count=20_000 - n) for n in range(20_001)]
    design.coverage.points += cross
    write_report(regression, toy.output_directory)
    pages = {page.name: page.read_text() for page in (toy.output_directory / "report").glob("*.html")}
    assert max(map(len, pages.values())) < 1_000_000
    assert "3,980 more causes" in pages["causes.html"]
    assert (
        'id="g.x.b20000"' in pages["coverage-toy.html"] and "18,001 more bins" in pages["coverage-toy.html"]
    )
    assert "never hit" in pages["source-toy-1-toy.html"]


def test_corrupt_frame_skips_only_animation(toy, make_image_step, tmp_path):
    toy.write_script({"*": make_image_step("film/000.png", "film/001.png")})
    (tmp_path / "saved/film/001.png").write_text("no picture")
    toy()
    assert "film/001.png is not a readable image" in (toy.output_directory / "report/index.html").read_text()


def test_files_of_passing_runs_are_limited_per_test(toy, make_image_step):
    step = make_image_step("film/000.png")
    toy.write_script({"*": step, "toy.top.boots/9": make_failure_step(**step)})
    for options, expected_count in [([], 3 + 3 + 1), (["--waves", "all"], 20)]:
        toy("run", "--seeds", "10", *options, status=1)
        listed_files = {
            toy.output_directory / file for run in toy.read_runs() for file in run.get("files", [])
        }
        assert (
            listed_files == set(toy.output_directory.rglob("*.png")) and len(listed_files) == expected_count
        )


def test_site_accepts_extra_templates(tmp_path):
    (tmp_path / "gate.html").write_text('{% extends "base.html" %}{% block content %}{{ x }}{% endblock %}')
    Site(tmp_path / "report", tmp_path).write_page("gate.html", x="<b>")
    assert "&lt;b&gt;" in (tmp_path / "report/gate.html").read_text()
    assert (tmp_path / "report/style.css").exists()
