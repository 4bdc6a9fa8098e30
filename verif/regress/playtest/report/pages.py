"""Writes the pages of a regression."""

from pathlib import Path

from ..coverage.points import HEADLINE_KINDS
from ..results.regression import Regression
from .animations import write_animations
from .coverage import make_coverage_view
from .failure_buckets import make_bucket_views
from .site import Site
from .test_summaries import collect_metrics, summarize_tests
from .trends import make_trend_charts

_NAV = [
    ("index.html", "Overview"),
    ("plan.html", "Test plan"),
    ("coverage.html", "Coverage"),
    ("tests.html", "Tests"),
    ("metrics.html", "Metrics"),
    ("trends.html", "Trends"),
]


def write_report(regression: Regression, output_directory: Path) -> None:
    """Writes `report/` in `output_directory`, to which the paths in the regression's runs are relative."""
    designs = regression.designs
    coverage = {name: make_coverage_view(name, design) for name, design in designs.items()}
    site = Site(
        output_directory / "report",
        project=regression.metadata.project,
        nav=_NAV,
        designs=designs,
        coverage=coverage,
        headline_kinds=HEADLINE_KINDS,
        headline=regression.headline,
        tone="good" if regression.passed else "bad",
        history=regression.history,
    )
    bucket_views, other_buckets = make_bucket_views(regression, output_directory)
    tests = {name: summarize_tests(design, output_directory) for name, design in designs.items()}
    site.write_page(
        "index.html",
        regression=regression,
        bucket_views=bucket_views,
        other_buckets=other_buckets,
        animations=write_animations(regression.runs, output_directory, site.directory),
    )
    if other_buckets:
        site.write_page("causes.html", buckets=other_buckets)
    site.write_page("plan.html", tests=tests)
    site.write_page("coverage.html")
    for name, view in coverage.items():
        site.write_page(view.page, "design_coverage.html", name=name, design=designs[name], view=view)
        for source in view.sources.values():
            site.write_page(source.page, "source.html", name=name, view=view, source=source)
    site.write_page("tests.html", tests=tests)
    site.write_page(
        "metrics.html", metrics={name: collect_metrics(design.runs) for name, design in designs.items()}
    )
    site.write_page(
        "trends.html", charts={name: make_trend_charts(name, regression.history) for name in designs}
    )
