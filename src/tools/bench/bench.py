"""Time what users wait for, on synthetic works, beside peers whose answers must agree.

Start it with "make bench", which provides the server.
"""
import argparse
import os
import platform
import re
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

import charts
import picture
import refreshes
import report
import research
import verdicts
from engines import HERE, Postgres, restart_server
from peers import Duck, Metacan, input_path
from results import Results

CORES = 2
Parts = dict[str, Callable[[], None]]


def choose_sizes(works: int, small: int) -> dict[str, int]:
    """The sizes that the targets name, or less in a small run."""
    return {"full": works, "small": min(works, small), "cohort": min(works, 10_000),
            "grouped": min(works, 100_000)}


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True).stdout.strip()


def describe_setup(sizes: dict[str, int], duckdb: str) -> dict[str, Any]:
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    with closing(Postgres("postgres")) as db:
        return {
            "data": "synthetic, from metacan-generate with seed 1",
            "sizes": sizes,
            "commit": output_of("git", "-C", HERE, "describe", "--always", "--dirty"),
            "processor": processor[1] if processor else platform.machine(),
            "cores": len(os.sched_getaffinity(0)),
            "memory": os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"),
            "system": platform.freedesktop_os_release()["PRETTY_NAME"],
            "postgresql": db.value("SHOW server_version").split()[0],
            "duckdb": output_of(duckdb, "--version").split()[0].lstrip("v"),
            "settings": {name: value for name, value in db.rows(
                "SELECT name, current_setting(name) FROM pg_settings"
                " WHERE sourcefile LIKE '%/settings.conf' ORDER BY name")},
            "memory_allowed": db.value(
                "SELECT pg_size_bytes(current_setting('work_mem'))"
                " + pg_size_bytes(current_setting('maintenance_work_mem'))"),
        }


def plan_parts(results: Results, sizes: dict[str, int], duckdb: str) -> Parts:
    """Everything that can be measured, in running order."""
    full = Metacan(results, sizes["full"])
    duck = Duck(results, sizes["full"], duckdb)
    small = Metacan(results, sizes["small"])

    def reload_full() -> None:
        full.reload()
        if not os.environ.get("KEEP") and small.works != full.works:
            input_path(full.works).unlink()  # Its pages would crowd the store out of the cache.

    return {
        "duckdb.load": duck.load,  # first, while the input is cached: it reads the fastest
        "full.load": full.load,
        "full.reload": reload_full,
        "full.facts": lambda: refreshes.first(full),
        "full.refresh": lambda: refreshes.forced(full),
        "duckdb.refresh": lambda: refreshes.in_duckdb(duck),
        "full.charts": lambda: charts.beside_duckdb(full, duck),
        "full.queries": full.queries,
        "duckdb.queries": duck.queries,
        "full.search": lambda: research.search(full, duck),
        "full.words": lambda: research.long_searches(full),
        "full.cohort": lambda: research.cohort(full, sizes["cohort"]),
        "full.audits": lambda: research.audits(full, sizes["grouped"]),
        **({} if small.works == full.works else {
            "small.load": small.load,
            "small.words": lambda: research.long_searches(small),
            "small.cohort": lambda: research.cohort(small, sizes["cohort"])}),
        "small.export": lambda: research.export(small),
        "small.import": lambda: verdicts.imports(small),
        "full.changes": lambda: refreshes.after_changes(full),  # last, since DuckDB lacks them
    }


def choose_parts(parts: Parts, wanted: list[str]) -> Parts:
    """The parts that are named, whole or by either half."""
    names = {part: {part, *part.split(".")} for part in parts}
    for word in set(wanted).difference(*names.values()):
        sys.exit(f'no part is named "{word}"; there are: {", ".join(parts)}')
    return {part: parts[part] for part in parts if not wanted or names[part] & set(wanted)}


def run_parts(parts: Parts) -> list[str]:
    """Run every part, since a long run should outlive one failure, and return those that failed."""
    failed = []
    start = time.monotonic()
    for part, action in parts.items():
        print(f"{(time.monotonic() - start) / 60:.1f} min: {part}", file=sys.stderr)
        try:
            action()
        except Exception as error:
            print(f"  FAILED: {error!r}", file=sys.stderr)
            failed.append(part)
    return failed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--works", type=int, required=True)
    parser.add_argument("--small", type=int, required=True)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--duckdb", required=True)
    parser.add_argument("parts", nargs="*")
    options = parser.parse_args()
    if min(options.works, options.small) < 10_000:
        parser.error("ROWS and SMALL must be at least 10000")

    # The server, once restarted, inherits the cores; it must be able to read the files.
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])
    os.umask(0o022)
    restart_server()
    sizes = choose_sizes(options.works, options.small)
    results = Results(options.out, describe_setup(sizes, options.duckdb), bool(options.parts))
    failed = run_parts(choose_parts(plan_parts(results, sizes, options.duckdb), options.parts))

    report.write(results.path)
    picture.draw(results.path)
    failed += [name for name, check in results.data["checks"].items() if not check["agree"]]
    if failed:
        sys.exit("these failed, or their answers differ: " + ", ".join(failed))


if __name__ == "__main__":
    main()
