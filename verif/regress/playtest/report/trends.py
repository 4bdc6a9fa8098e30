"""Charts of a design's metrics across regressions, as SVG styled by the site's stylesheet."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from xml.etree import ElementTree

from markupsafe import Markup

from ..coverage.points import HEADLINE_KINDS, format_percent
from ..results.records import HistoryEntry
from .site import format_rate

_MAX_MARKERS = 31  # More markers overlap, and render slowly.

Series = dict[str, list[float | None]]


@dataclass(frozen=True)
class Chart:
    title: str
    series: list[str]
    svg: Markup


def make_trend_charts(design: str, history: list[HistoryEntry]) -> list[Chart]:
    entries = [entry for entry in history if design in entry.designs]
    if len(entries) < 2:
        return []
    metrics = [entry.designs[design] for entry in entries]
    passed: Series = {"passed": [100 * row.passed / row.runs if row.runs else None for row in metrics]}
    coverage: Series = {kind: [getattr(row, kind) for row in metrics] for kind in HEADLINE_KINDS}
    speed: Series = {"cycles": [row.cycles / row.cpu_seconds if row.cpu_seconds else None for row in metrics]}
    return [
        Chart(title, list(series), _render_chart(entries, series, ticks(values), format_value))
        for title, series, ticks, format_value in [
            ("Pass rate", passed, _compute_percent_ticks, format_percent),
            ("Coverage", coverage, _compute_percent_ticks, format_percent),
            ("Cycles per CPU second", speed, _compute_zero_based_ticks, format_rate),
        ]
        if (values := [value for line in series.values() for value in line if value is not None])
    ]


def _compute_percent_ticks(values: list[float]) -> list[float]:
    step = next((step for step in (1, 2, 5, 10) if 100 - 4 * step <= min(values)), 25)
    return [100 - step * number for number in range(4, -1, -1)]


def _compute_zero_based_ticks(values: list[float]) -> list[float]:
    min_step = max(*values, 1) / 4
    unit = 10 ** math.floor(math.log10(min_step))
    return [math.ceil(min_step / unit) * unit * number for number in range(5)]


def _render_chart(
    entries: list[HistoryEntry], series: Series, ticks: list[float], format_value: Callable[[float], str]
) -> Markup:
    import pygal

    chart = pygal.Line(
        width=380,
        height=180,
        margin=6,
        margin_right=24,
        show_legend=False,
        show_dots=len(entries) <= _MAX_MARKERS,
        allow_interruptions=True,
        range=(ticks[0], ticks[-1]),
        y_labels=ticks,
        value_formatter=format_value,
        x_labels_major_count=4,
        show_minor_x_labels=False,
        truncate_label=-1,
        css=[],
        js=[],
    )
    one_day = entries[0].started.date() == entries[-1].started.date()
    labels = [f"{entry.started:{'%H:%M' if one_day else '%b %d'}}" for entry in entries]
    # Pygal identifies labels by text, so each is made unique with trailing spaces, which HTML collapses.
    chart.x_labels = [label + " " * number for number, label in enumerate(labels)]
    for name, values in series.items():
        chart.add(
            name,
            [
                _make_data_point(name, entry, value, format_value)
                for entry, value in zip(entries, values, strict=True)
            ],
        )
    svg = chart.render_tree()
    for parent in list(svg.iter()):  # Removes elements that only pygal's script and styles use.
        parent[:] = [child for child in parent if child.tag not in ("defs", "desc", ElementTree.Comment)]
    svg.remove(svg.find("title"))
    return Markup(ElementTree.tostring(svg, "unicode"))


def _make_data_point(
    name: str, entry: HistoryEntry, value: float | None, format_value: Callable[[float], str]
) -> object:
    if value is None:
        return None
    return {"value": value, "label": f"{entry.started:%Y-%m-%d %H:%M} {name}: {format_value(value)}"}
