"""Hold the figures in a results.json against the targets, and write results.md beside it.

Usage: report.py RESULTS.json
"""
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from results import read_json

PEER_NAMES = {"jsonb": "jsonb", "jsonb_lz4": "jsonb inline with lz4", "typed": "typed columns",
              "duckdb": "DuckDB"}
SCANS = {"consensus_count": "count of a consensus category",
         "design_confusion": "confusion matrix of study design",
         "top_by_scan": "top 100 by conflict score, computed"}
PRECOMPUTED = {
    "ranking": ("top 100 of the ranking, explained", 10),
    "ranking_large": ("ranking of a large field and year", 1),
    "ranking_middling": ("ranking of a middling field and year", 1),
    "ranking_small": ("ranking of a small field and year", 1),
    "category_dashboard": ("one category by field and year", 5),
    "agreement_dashboard": ("agreement by head", 5)}
UPGRADES = {"upgrade": "upgrade from 1.0, no work with authors",
            "upgrade_authors": "upgrade from 1.0, every work with authors"}
LOADER_MEMORY = 200_000_000
PREDICTION_BYTES = 370
GROWTH = 1.5
SIZE_WORDS = "smaller", "larger"
TIME_WORDS = "faster", "slower"


@dataclass(frozen=True)
class Comparison:
    """One of metacan's figures against another; less is better in both."""

    work: str
    works: int
    ours: str
    against: str
    theirs: str
    at_least: float | None = None  # the target for theirs / ours
    at_most: float | None = None  # or for ours / theirs

    @property
    def target(self) -> float | None:
        """Either target, as one for theirs / ours."""
        return 1 / self.at_most if self.at_most else self.at_least


def load_comparisons(sizes: dict[str, int]) -> Iterator[Comparison]:
    full, small = sizes["full"], sizes["small"]
    yield versus("load, with indexes", "load", "jsonb", sizes["ratio"], at_least=2.5)
    yield versus("load, with indexes", "load", "duckdb", full, at_most=3)
    yield versus("size, with indexes", "size", "jsonb", small, at_most=0.4)
    for what in ("load", "size"):
        yield versus(f"{what}, with indexes", what, "jsonb_lz4", small)
        yield versus(f"{what}, with indexes", what, "typed", full)
    yield versus("size, with indexes", "size", "duckdb", full)


def query_comparisons(sizes: dict[str, int]) -> Iterator[Comparison]:
    full, small = sizes["full"], sizes["small"]
    for what, work in SCANS.items():
        simple = what != "top_by_scan"
        yield versus(work, what, "jsonb", small, at_least=30 if simple else None)
        yield versus(work, what, "jsonb_lz4", small)
        yield versus(work, what, "typed", full, at_least=1.5 if simple else 5)
        yield versus(work, what, "duckdb", full)
    yield Comparison(SCANS["consensus_count"] + ", index allowed", full,
                     f"metacan@{full}/indexed_count", "DuckDB", f"duckdb@{full}/consensus_count")
    for what, (work, target) in PRECOMPUTED.items():
        yield versus(work, what, "duckdb", full, at_least=target)


def other_comparisons(sizes: dict[str, int]) -> Iterator[Comparison]:
    full, small, blobs = sizes["full"], sizes["small"], sizes["blobs"]
    yield versus("full refresh", "refresh", "jsonb", small, at_least=10)
    yield Comparison("full refresh", small, f"metacan@{small}/refresh",
                     "jsonb via a narrow table", f"jsonb@{small}/staged_refresh", at_least=10)
    yield Comparison("first refresh, in which every row is new", small,
                     f"metacan@{small}/first_refresh", "jsonb", f"jsonb@{small}/refresh")
    yield Comparison("refresh with nothing changed", full, f"metacan@{full}/idle_refresh",
                     "a full refresh", f"metacan@{full}/refresh", at_least=100)
    yield Comparison("decoding jsonb", blobs, f"blobs@{blobs}/decode", "jsonb_populate_record",
                     f"blobs@{blobs}/populate", at_least=1)
    yield Comparison("size of one prediction", blobs, f"blobs@{blobs}/packed_size",
                     "uncompressed jsonb", f"blobs@{blobs}/jsonb_size")
    for peer, work in UPGRADES.items():
        store = f"{peer}@{sizes['upgrade']}"
        yield Comparison(work, sizes["upgrade"], f"{store}/upgrade", "loading them into 1.0",
                         f"{store}/released_load")


def versus(work: str, what: str, peer: str, works: int, **target: float | None) -> Comparison:
    return Comparison(work, works, f"metacan@{works}/{what}", PEER_NAMES[peer],
                      f"{peer}@{works}/{what}", **target)


def comparisons(sizes: dict[str, int]) -> list[Comparison]:
    return [*load_comparisons(sizes), *query_comparisons(sizes), *other_comparisons(sizes)]


def digits(value: float) -> str:
    """Three significant digits, and no exponent."""
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}".rstrip(".")


def amount(value: float, unit: str) -> str:
    if unit == "bytes" and value < 1e4:
        return f"{value:,.0f} bytes"
    scales = ([(1, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns")] if unit == "s"
              else [(1e9, "GB"), (1e6, "MB"), (1e3, "kB")])
    scale, name = next((entry for entry in scales if value >= entry[0]), scales[-1])
    return f"{digits(value / scale)} {name}"


def verdict(met: bool) -> str:
    return "met" if met else "**missed**"


class Report:
    def __init__(self, path: Path) -> None:
        self.data = read_json(path)
        self.sizes: dict[str, int] = self.data["sizes"]
        self.figures: dict[str, dict[str, Any]] = self.data["figures"]

    def shown(self, name: str) -> str:
        figure = self.figures.get(name)
        return amount(figure["value"], figure["unit"]) if figure else "not measured"

    def advantage(self, row: Comparison) -> float | None:
        """How many times faster or smaller metacan is."""
        if row.ours not in self.figures or row.theirs not in self.figures:
            return None
        return float(self.figures[row.theirs]["value"] / self.figures[row.ours]["value"])

    def comparison_cells(self, row: Comparison) -> list[str]:
        ours = self.figures.get(row.ours, {})
        advantage = self.advantage(row)
        better, worse = SIZE_WORDS if row.ours.endswith("size") else TIME_WORDS
        if advantage is None:
            ratio = ""
        elif row.at_most and row.at_most < 1:
            ratio = f"{1 / advantage:.3f} of it"
        elif advantage >= 1:
            ratio = f"{digits(advantage)}x {better}"
        else:
            ratio = f"{digits(1 / advantage)}x {worse}"
        cells = [row.work, f"{row.works:,}", ours.get("source", ""), self.shown(row.ours),
                 row.against, self.shown(row.theirs), ratio]
        if row.at_least:
            cells.append(better if row.at_least == 1 else f"{row.at_least:g}x {better}")
        if row.at_most:
            cells.append(f"at most {row.at_most:g}{' of it' if row.at_most < 1 else 'x ' + worse}")
        if row.target:
            cells.append(verdict(advantage >= row.target) if advantage else "")
        return cells

    def growth_rows(self) -> Iterator[list[str]]:
        sizes = self.sizes["small"], self.sizes["full"]
        for what, work in {"load": "load", "refresh": "full refresh", **SCANS}.items():
            names = [f"metacan@{works}/{what}" for works in sizes]
            if all(name in self.figures for name in names):
                small, full = (self.figures[name]["value"] / n for name, n in zip(names, sizes))
                yield [work, amount(small, "s"), amount(full, "s"), f"{full / small:.2f}x",
                       f"at most {GROWTH}x", verdict(full / small <= GROWTH)]

    def limit_rows(self) -> Iterator[list[str]]:
        sizes = self.sizes
        limits = [("largest packed prediction", "blobs", sizes["blobs"], "packed_size",
                   PREDICTION_BYTES)]
        limits += [("loader's peak memory, one-line export", "export", sizes[size], "loader_memory",
                    LOADER_MEMORY) for size in ("export", "long_export")]
        limits += [(f"a backend's peak private memory, {what}", "metacan", works, f"{what}_memory",
                    self.data["memory_allowed"])
                   for what in ("load", "refresh")
                   for works in sorted({sizes["small"], sizes["full"]})]
        for work, peer, works, what, limit in limits:
            figure = self.figures.get(f"{peer}@{works}/{what}")
            yield [work, f"{works:,}", self.shown(f"{peer}@{works}/{what}"),
                   "at most " + amount(limit, "bytes"),
                   verdict(figure["value"] <= limit) if figure and figure["value"] else ""]

    def notes(self) -> list[str]:
        data, full = self.data, self.sizes["full"]
        compared = [name for name, check in data["checks"].items() if len(check["peers"]) > 1]
        differing = [name for name in compared if not data["checks"][name]["agree"]]
        runs = sorted({figure["run"] for figure in self.figures.values()})
        settings = ", ".join(f"`{name} = {value}`" for name, value in data["settings"].items())
        return [
            f"- `make bench ROWS={full}`. The data is {data['data']}.",
            f"- {data['cores']} cores of {data['processor']}, {data['memory'] / 2 ** 30:.0f} GiB, "
            f"{data['system']}, PostgreSQL {data['postgresql']}, DuckDB {data['duckdb']}.",
            f"- Server settings that differ from the defaults, the same for every peer: "
            f"{settings}. "
            "A backend's memory is held to `work_mem` plus `maintenance_work_mem`.",
            "- The jsonb peer's session also lowers its parallel costs and turns JIT off, "
            "in its own favour.",
            "- Queries are medians with a warm cache; each load ran once. The peers always scan. "
            "The typed columns were loaded from ready-made CSV, the others from JSON Lines.",
            "- The store's size leaves out the summaries, which take "
            f"{self.shown(f'metacan@{full}/summaries_size')} at {full:,} works. "
            f"Their first refresh took {self.shown(f'metacan@{full}/first_refresh')}.",
            f"- **The answers differ: {', '.join(differing)}.**" if differing
            else f"- All {len(compared)} answers that were compared across peers agree.",
            f"- Measured in one run, on {runs[0][:10]}." if len(runs) == 1
            else f"- **These figures come from {len(runs)} runs.**"]

    def markdown(self) -> str:
        rows = [self.comparison_cells(row) for row in comparisons(self.sizes)]
        columns = ["work", "works:", "from", "metacan:", "against", "theirs:", "metacan is:"]
        small, full = self.sizes["small"], self.sizes["full"]
        lines = table("Targets", columns + ["target", "result"],
                      [row for row in rows if len(row) > len(columns)])
        if small < full:
            lines += table("Growth", ["time per work", f"at {small:,}:", f"at {full:,}:", "growth:",
                                      "target", "result"], list(self.growth_rows()))
        lines += table("Space and memory", ["what", "works:", "metacan:", "target", "result"],
                       list(self.limit_rows()))
        lines += table("Without a target, and where DuckDB wins", columns,
                       [row for row in rows if len(row) == len(columns)])
        return "\n".join(lines + ["## Conditions", ""] + self.notes()) + "\n"


def table(title: str, columns: list[str], rows: list[list[str]]) -> list[str]:
    """A Markdown table under a heading.  A column whose name ends in a colon is set right."""
    header = [[name.rstrip(":") for name in columns],
              ["---:" if name.endswith(":") else "---" for name in columns]]
    return [f"## {title}", "", *("| " + " | ".join(row) + " |" for row in header + rows), ""]


def write(path: Path) -> None:
    text = Report(path).markdown()
    path.with_name("results.md").write_text(text, "utf-8")
    print(text, end="")


if __name__ == "__main__":
    write(Path(sys.argv[1]))
