"""Draw chart.svg beside a results.json: how long each chart takes on the facts and on DuckDB.

Usage: picture.py RESULTS.json
"""
import sys
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

from charts import CHARTS
from report import Report

SOURCES = [("the facts", "#3b78b0", "o"), ("DuckDB with enums", "#d9822b", "D")]


def draw(path: Path) -> None:
    report = Report(path)
    names = [[report.chart_figure(peer, chart) for peer in ("metacan", "duckdb")]
             for chart in CHARTS]
    if not all(name in report.figures for row in names for name in row):
        return
    figure = Figure(figsize=(9, 1.5 + 0.3 * len(CHARTS)), layout="constrained")
    axis = figure.subplots()
    for column, (source, colour, marker) in enumerate(SOURCES):
        axis.plot([report.figures[row[column]]["value"] * 1000 for row in names], CHARTS, marker,
                  color=colour, label=source, zorder=5 - column)
    axis.set_xscale("log")
    axis.xaxis.set_major_formatter("{x:,g} ms")
    axis.invert_yaxis()
    axis.grid(color="#e1e4e8")
    axis.tick_params(which="both", length=0, labelsize=9)
    axis.spines[:].set_visible(False)
    axis.legend(loc="upper center", bbox_to_anchor=(0.5, -0.07), ncols=2, frameon=False)
    figure.suptitle(f"Time for a chart of {report.sizes['full']:,} synthetic works, "
                    f"on {report.data['cores']} cores", fontsize=11)

    # The same results give the same file.
    with rc_context({"svg.hashsalt": "metacan", "svg.fonttype": "none"}):
        figure.savefig(path.with_name("chart.svg"), metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    draw(Path(sys.argv[1]))
