"""Hold the figures in a results.json against the targets, and write results.md beside it.

Usage: report.py RESULTS.json
"""
import statistics
import sys
from pathlib import Path
from typing import Any

import targets
from charts import CAST_BY_HAND, CHARTS
from refreshes import ROUNDS
from results import read_json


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


def verdict(ratio: float | None, at_most: float | None) -> str:
    if ratio is None or at_most is None:
        return ""
    return "met" if ratio <= at_most else "**missed**"


def times(ratio: float | None) -> str:
    """A ratio of ours to theirs.  A small one is easier to read as its inverse."""
    if ratio is None:
        return ""
    return f"1/{digits(1 / ratio)}" if 0 < ratio < 0.2 else f"{ratio:.2f}"


def works_of(figure: str) -> int:
    return int(figure.split("@")[1].split("/")[0])


class Report:
    def __init__(self, path: Path) -> None:
        self.data = read_json(path)
        self.sizes: dict[str, int] = self.data["sizes"]
        self.figures: dict[str, dict[str, Any]] = self.data["figures"]

    def shown(self, name: str) -> str:
        figure = self.figures.get(name)
        return amount(figure["value"], figure["unit"]) if figure else "not measured"

    def ratio(self, ours: str, theirs: str) -> float | None:
        if ours not in self.figures or theirs not in self.figures:
            return None
        return float(self.figures[ours]["value"] / self.figures[theirs]["value"])

    def chart_figure(self, peer: str, chart: str) -> str:
        return f"{peer}@{self.sizes['full']}/{chart}"

    def mean_ratio(self, ours: str, theirs: str, charts: list[str]) -> float | None:
        ratios = [self.ratio(self.chart_figure(ours, chart), self.chart_figure(theirs, chart))
                  for chart in charts]
        return None if None in ratios else statistics.geometric_mean(filter(None, ratios))

    def chart_rows(self) -> list[list[str]]:
        def row(name: str, charts: list[str], at_most: float | None, shown: list[str]) -> list[str]:
            ratio = self.mean_ratio("metacan", "duckdb", charts)
            return [name, *shown, times(ratio), times(at_most), verdict(ratio, at_most),
                    times(self.mean_ratio("metacan", CAST_BY_HAND, charts)),
                    times(self.mean_ratio("amended", "rebuilt", charts))]

        by_time = sorted(CHARTS, key=lambda chart: self.figures.get(
            self.chart_figure("duckdb", chart), {}).get("value", 0))
        return [
            *(row(chart, [chart], targets.CHART_OVER_DUCKDB,
                  [self.shown(self.chart_figure(peer, chart)) for peer in ("metacan", "duckdb")])
              for chart in CHARTS),
            row("geometric mean", CHARTS, None, ["", ""]),
            row(f"the same, without the {targets.SLOWEST_CHARTS} on which DuckDB is slowest",
                by_time[:-targets.SLOWEST_CHARTS], targets.MEAN_OVER_DUCKDB, ["", ""])]

    def chart_notes(self) -> list[str]:
        ratios = [self.mean_ratio("amended", "rebuilt", [chart]) for chart in CHARTS]
        worst = None if None in ratios else max(filter(None, ratios))
        return ["Both get the same words. *Cast* is the ratio if each string that DuckDB tests "
                "with `=` is cast to its enum by hand.",
                f"*Amended* is the time after {ROUNDS} small refreshes, over that on the same "
                f"facts built anew. Each should be at most {targets.AMENDED_OVER_REBUILT}: "
                f"{verdict(worst, targets.AMENDED_OVER_REBUILT) or 'not measured'}.", ""]

    def step_rows(self) -> list[list[str]]:
        store = f"metacan@{self.sizes['full']}"
        forced, amend = (self.figures.get(f"{store}/{what}", {}).get("steps", {})
                         for what in ("refresh", "amend"))
        return [["the facts" if step == "work_facts" else f"`{step}`", amount(seconds, "s"),
                 amount(amend[step], "s") if step in amend else "not measured"]
                for step, seconds in sorted(forced.items(), key=lambda item: -item[1])]

    def comparison_cells(self, row: targets.Comparison) -> list[str]:
        ratio = self.ratio(row.ours, row.theirs)
        return [row.work, f"{works_of(row.ours):,}", self.shown(row.ours), row.against,
                self.shown(row.theirs), times(ratio), times(row.at_most),
                verdict(ratio, row.at_most)]

    def limit_cells(self, limit: targets.Limit) -> list[str]:
        works = works_of(limit.figure)
        value = self.figures.get(limit.figure, {}).get("value")
        if value and limit.per_work:
            value /= works
        return [limit.work, f"{works:,}", amount(value, "bytes") if value else "not measured",
                amount(limit.at_most, "bytes"), verdict(value or None, limit.at_most)]

    def notes(self) -> list[str]:
        data, full = self.data, self.sizes["full"]
        compared = [name for name, check in data["checks"].items() if len(check["peers"]) > 1]
        differing = [name for name in compared if not data["checks"][name]["agree"]]
        runs = sorted({figure["run"] for figure in self.figures.values()})
        settings = ", ".join(f"`{name} = {value}`" for name, value in data["settings"].items())
        return [
            f"- `make bench ROWS={full} SMALL={self.sizes['small']}`. The data is {data['data']}.",
            f"- {data['cores']} cores of {data['processor']}, {data['memory'] / 2 ** 30:.0f} GiB, "
            f"{data['system']}, PostgreSQL {data['postgresql']}, DuckDB {data['duckdb']}.",
            f"- Server settings that differ from the defaults, the same for every peer: "
            f"{settings}. "
            "A backend's memory is held to `work_mem` plus `maintenance_work_mem`.",
            "- Queries are medians with a warm cache, planning included. Each load and export ran "
            "once. Loads leave out the refresh.",
            "- Refreshes are means, without either side's first. Each follows a checkpoint, so its "
            "WAL has whole pages.",
            f"- The search has {self.figures.get(f'metacan@{full}/search', {}).get('rows', 0):,} "
            "hits.",
            f"- **The answers differ: {', '.join(differing)}.**" if differing
            else f"- All {len(compared)} answers that were compared across peers agree.",
            f"- Measured in one run, on {runs[0][:10]}." if len(runs) == 1
            else f"- **These figures come from {len(runs)} runs.**"]

    def markdown(self) -> str:
        lines = table("Charts", [f"chart of {self.sizes['full']:,} works", "facts:", "DuckDB:",
                                 "ratio:", "at most:", "result", "cast:", "amended:"],
                      self.chart_rows())
        lines += self.chart_notes()
        for title, rows in targets.sections(self.sizes).items():
            lines += table(title, ["work", "works:", "metacan:", "against", "theirs:", "ratio:",
                                   "at most:", "result"], list(map(self.comparison_cells, rows)))
        lines += table("Steps of a refresh", ["step", "forced:", "after a small change:"],
                       self.step_rows())
        limits = targets.limits(self.sizes, self.data["memory_allowed"])
        lines += table("Space and memory", ["what", "works:", "metacan:", "at most:", "result"],
                       list(map(self.limit_cells, limits)))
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
