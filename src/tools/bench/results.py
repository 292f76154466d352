"""The figures and answers of a run, saved as they come, and the check that answers agree."""
import datetime
import json
import math
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from engines import Rows

# metacan rounds its scores to float32, and the peers compute in double.
TOLERANCE = 1e-5


def read_json(path: Path) -> Any:
    return json.loads(path.read_text("utf-8"))


def timing(action: Callable[[], object], repeats: int) -> dict[str, Any]:
    """The median time of an action, as a figure."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        action()
        times.append(round(time.perf_counter() - start, 6))
    return {"value": statistics.median(times), "unit": "s", "times": times}


def same_row(one: list[Any], other: list[Any]) -> bool:
    return len(one) == len(other) and all(
        math.isclose(a, b, rel_tol=1e-9, abs_tol=TOLERANCE)
        if isinstance(a, (int, float)) and isinstance(b, (int, float)) else a == b
        for a, b in zip(one, other))


def same_rows(one: Rows, other: Rows) -> bool:
    """Whether two answers have the same rows, in any order.  Floats must come after a row's key."""
    def key(row: list[Any]) -> list[tuple[bool, str, float]]:
        return [(cell is None, cell, 0) if isinstance(cell, str) else (cell is None, "", cell or 0)
                for cell in row]

    return len(one) == len(other) and all(
        map(same_row, sorted(one, key=key), sorted(other, key=key)))


def same_ranking(one: Rows, other: Rows) -> bool:
    """Whether two rankings of (work, score, ...) differ only among scores too close to order."""
    others = {row[0]: row for row in other}
    return (len(one) == len(other)
            and all(same_row(a[1:2], b[1:2]) for a, b in zip(one, other))
            and all(same_row(row, others[row[0]]) if row[0] in others
                    else same_row(row[1:2], one[-1][1:2]) for row in one))


class Results:
    """results.json, whose figures are named PEER@WORKS/WHAT, and the answers behind its checks."""

    def __init__(self, folder: Path, setup: dict[str, Any], resume: bool) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.path = folder / "results.json"
        self.answers_path = folder / "answers.json"
        self.started = datetime.datetime.now(datetime.timezone.utc).isoformat(timespec="seconds")
        self.data: dict[str, Any] = {"figures": {}, "checks": {}}
        self.answers: dict[str, dict[str, Rows]] = {}
        if resume and self.path.exists() and read_json(self.path)["sizes"] == setup["sizes"]:
            self.data, self.answers = read_json(self.path), read_json(self.answers_path)
        self.data = {**setup, "figures": self.data["figures"], "checks": self.data["checks"]}
        self.save()

    def save(self) -> None:
        self.answers_path.write_text(json.dumps(self.answers), "utf-8")
        self.path.write_text(json.dumps(self.data, indent=1, ensure_ascii=False) + "\n", "utf-8")

    def record(self, name: str, value: float, unit: str, **details: Any) -> None:
        self.data["figures"][name] = {"value": value, "unit": unit, "run": self.started, **details}
        self.save()
        print(f"  {name}: {value:,.{6 if unit == 's' else 0}f} {unit}", file=sys.stderr)

    def time(self, name: str, action: Callable[[], object], repeats: int = 1,
             **details: Any) -> None:
        self.record(name, **timing(action, repeats), **details)

    def answer(self, question: str, peer: str, rows: Rows, ranked: bool = False) -> None:
        """Record a peer's answer, and compare it with the others' to the same question."""
        answers = self.answers.setdefault(question, {})
        answers[peer] = rows
        agree = all((same_ranking if ranked else same_rows)(rows, other)
                    for other in answers.values())
        peers = sorted({name.split("/")[0] for name in answers})
        self.data["checks"][question] = {"peers": peers, "rows": len(rows), "agree": agree}
        self.save()
        if not agree:
            print(f"  {question}: THE ANSWERS DIFFER; see {self.answers_path}", file=sys.stderr)
