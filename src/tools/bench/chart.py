"""Draw chart.svg beside a results.json: how many times faster or smaller metacan is than each peer.

Usage: chart.py RESULTS.json
"""
import sys
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

from report import Comparison, Report, comparisons, digits

AHEAD, BEHIND, INK, GRID = "#3b78b0", "#d9822b", "#24292f", "#e1e4e8"
PANELS = {"jsonb": "Against jsonb", "typed": "Against typed columns", "DuckDB": "Against DuckDB"}


def label(report: Report, row: Comparison) -> str:
    variant = row.against.partition("jsonb")[2].strip(", ")
    notes = [report.figures[row.ours].get("source", ""), variant and f"jsonb {variant}"]
    return row.work + (f" ({', '.join(filter(None, notes))})" if any(notes) else "")


def draw(path: Path) -> None:
    report = Report(path)
    measured = [(row, advantage) for row in comparisons(report.sizes)
                if (advantage := report.advantage(row)) and row.ours.startswith("metacan")]
    panels = {title: rows for peer, title in PANELS.items()
              if (rows := [entry for entry in measured if entry[0].against.startswith(peer)])}
    if not panels:
        return
    heights = [len(rows) for rows in panels.values()]
    figure = Figure(figsize=(9, 1.9 + 0.24 * sum(heights)), layout="constrained")
    axes = figure.subplots(len(panels), sharex=True, squeeze=False,
                           gridspec_kw={"height_ratios": heights})[:, 0]
    for axis, (title, rows) in zip(axes, panels.items()):
        for place, (row, advantage) in enumerate(rows):
            axis.barh(place, advantage - 1, left=1, height=0.7,
                      color=AHEAD if advantage >= 1 else BEHIND)
            if row.target:
                axis.plot(row.target, place, "|", color=INK, markersize=12, markeredgewidth=1.5)
            text = f"{digits(advantage)}x" if advantage >= 1 else f"{digits(1 / advantage)}x behind"
            axis.annotate(text, (max(advantage, row.target or 1, 1), place), xytext=(5, 0),
                          textcoords="offset points", va="center", fontsize=8, color=INK)
        axis.set_yticks(range(len(rows)), [label(report, row) for row, _ in rows], fontsize=8.5)
        axis.set_ylim(len(rows) - 0.4, -0.6)
        axis.set_title(title, loc="left", fontsize=10, fontweight="bold")
        axis.set_xscale("log")
        axis.axvline(1, color=INK, linewidth=0.8)
        axis.grid(axis="x", color=GRID)
        axis.set_axisbelow(True)
        axis.tick_params(which="both", length=0)
        axis.spines[:].set_visible(False)

    advantages = [advantage for rows in panels.values() for _, advantage in rows]
    axes[-1].set_xlim(min(0.3, *advantages) / 1.3, max(30, *advantages) * 3)
    axes[-1].xaxis.set_major_formatter("{x:g}x")
    axes[-1].set_xlabel("times faster or smaller; a tick marks the target", fontsize=9)
    figure.suptitle(f"metacan on {report.sizes['full']:,} synthetic works "
                    f"(jsonb on {report.sizes['small']:,}; its load on {report.sizes['ratio']:,}), "
                    f"{report.data['cores']} cores", fontsize=11)

    # The same results give the same file.
    with rc_context({"svg.hashsalt": "metacan"}):
        figure.savefig(path.with_name("chart.svg"), metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    draw(Path(sys.argv[1]))
