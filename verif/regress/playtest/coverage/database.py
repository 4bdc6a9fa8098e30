"""Merges the coverage of passing runs, in memory that is bounded regardless of the run count."""

import operator
import zlib
from collections.abc import Iterable
from itertools import compress
from pathlib import Path

import msgspec

from ..execution.protocol import RunResponse
from ..support.errors import ToolError, UsageError
from ..support.json_store import read_json
from ..support.test_patterns import get_bench_name, get_design_name
from .points import CoveragePoint
from .ranking import select_greedy_cover

_MAX_COVERING_RUNS = 1000


class CoverageSchema(msgspec.Struct):
    model: str
    build: str | int
    points: list[CoveragePoint]


class CoveringRun(msgspec.Struct):
    """A run and its hit map: one byte per coverage point, zlib-compressed."""

    cycles: int
    test: str
    seed: int
    hits: bytes

    @property
    def cost(self) -> tuple[int, str, int]:
        return self.cycles, self.test, self.seed


class SchemaTotals(msgspec.Struct):
    bench: str
    name: str
    schema: CoverageSchema = msgspec.field(name="layout")
    counts: list[int]
    # Together, these runs hit every point with a nonzero count.
    covering_runs: list[CoveringRun] = msgspec.field(name="witnesses")

    def add_counts(self, counts: list[int], covering_runs: list[CoveringRun]) -> None:
        if len(counts) != len(self.counts):
            raise ToolError(
                f"{self.bench} returned {len(counts)} counts for {len(self.counts)} coverage points"
            )
        self.counts = list(map(operator.add, self.counts, counts))
        self.covering_runs += covering_runs
        if len(self.covering_runs) > _MAX_COVERING_RUNS + len(self.counts) // 4:
            self.drop_redundant_runs()

    def drop_redundant_runs(self) -> None:
        ordered = sorted(self.covering_runs, key=lambda covering_run: covering_run.cost)
        sets = [int.from_bytes(zlib.decompress(covering_run.hits)) for covering_run in ordered]
        self.covering_runs = [ordered[index] for index, _ in select_greedy_cover(sets)]


class RankedRun(msgspec.Struct):
    test: str
    seed: int
    adds: int  # The number of points that no higher-ranked run hits.


class CoverageDatabase:
    def __init__(self, totals: Iterable[SchemaTotals] = ()) -> None:
        self._totals: dict[tuple[str, str], SchemaTotals] = {}
        self.merge_totals(totals)

    def add_response(self, response: RunResponse, schema_directory: Path) -> None:
        """Adds the coverage of `response` if it passed. `schema_directory` is its request's `layouts`."""
        if response.verdict != "pass" or not response.coverage:
            return
        bench, name, counts = (
            get_bench_name(response.test),
            response.coverage.layout,
            response.coverage.counts,
        )
        if (bench, name) not in self._totals:
            schema = read_json(schema_directory / f"{name}.json", CoverageSchema)
            for point in schema.points:
                if point.kind == "branch" and point.comment in ("if", "else"):
                    point.counts_as_line = bool(point.lines)
            self._register_schema(bench, name, schema)
        hits = zlib.compress(bytes(map(bool, counts)), 1)
        self._totals[bench, name].add_counts(
            counts, [CoveringRun(response.cycles, response.test, response.seed, hits)]
        )

    def merge_totals(self, others: Iterable[SchemaTotals]) -> None:
        for other in others:
            if (other.bench, other.name) not in self._totals:
                self._register_schema(other.bench, other.name, other.schema)
            self._totals[other.bench, other.name].add_counts(other.counts, other.covering_runs)

    def _register_schema(self, bench: str, name: str, schema: CoverageSchema) -> None:
        for existing in self._totals.values():
            if existing.schema.model == schema.model and existing.schema.build != schema.build:
                raise UsageError(f"coverage of {schema.model} comes from different builds, and is not merged")
        self._totals[bench, name] = SchemaTotals(bench, name, schema, [0] * len(schema.points), [])

    def get_totals(self, design: str = "") -> list[SchemaTotals]:
        """Returns the totals of `design`, or of all designs if it is empty."""
        return [
            totals for key, totals in sorted(self._totals.items()) if design in ("", get_design_name(key[0]))
        ]

    def drop_redundant_runs(self) -> None:
        for totals in self._totals.values():
            totals.drop_redundant_runs()

    def get_points(self, design: str) -> list[CoveragePoint]:
        """Returns the merged points of `design`: bins in declaration order, then code points by location."""
        merged: dict[object, CoveragePoint] = {}
        for totals in self.get_totals(design):
            for point, count in zip(totals.schema.points, totals.counts, strict=True):
                if existing := merged.get(point.key):
                    existing.count += count
                    existing.ignored = existing.ignored and point.ignored
                else:
                    merged[point.key] = msgspec.structs.replace(point, count=count)
        return sorted(merged.values(), key=lambda point: point.key[1:4])

    def rank_runs(self, design: str) -> list[RankedRun]:
        """Returns a small set of runs that together hit every hit point of `design`, best first."""
        bit_indices: dict[object, int] = {}
        candidates = []
        for totals in self.get_totals(design):
            points = totals.schema.points
            bits = [
                -1 if point.ignored else bit_indices.setdefault(point.key, len(bit_indices))
                for point in points
            ]
            for covering_run in totals.covering_runs:
                hit = bytearray(len(bit_indices) + 1)
                for bit in compress(bits, zlib.decompress(covering_run.hits)):
                    hit[bit] = 1
                candidates.append((covering_run, int.from_bytes(hit[:-1], "little")))
        candidates.sort(key=lambda candidate: candidate[0].cost)
        cover = select_greedy_cover([hits for _, hits in candidates])
        return [
            RankedRun(candidates[index][0].test, candidates[index][0].seed, adds) for index, adds in cover
        ]
