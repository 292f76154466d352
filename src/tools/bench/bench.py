"""Load the same synthetic works four ways, check that the answers agree, and time them.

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

import psycopg

import chart
import report
from engines import HERE, BenchError, Postgres, restart_server
from peers import (SLOW_REPEATS, Blobs, Duck, Export, Jsonb, JsonbLz4, Metacan, Typed, input_path)
from results import Results
from upgrade import Upgrade, UpgradeWithAuthors

CORES = 2
Parts = dict[str, Callable[[], None]]


def choose_sizes(works: int, small: int) -> dict[str, int]:
    """The sizes that the targets name, or less in a small run."""
    export = min(100_000, max(1, works // 10))
    return {"full": works, "small": min(works, small), "ratio": min(works, 500_000),
            "blobs": min(works, 100_000), "export": export, "long_export": 10 * export,
            "upgrade": min(works, 1_000_000)}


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
    """Everything that can be measured, in running order.  "small" is metacan at jsonb's size."""
    full, small, ratio = sizes["full"], sizes["small"], sizes["ratio"]
    store, small_store = Metacan(results, full), Metacan(results, small)
    jsonb, lz4 = Jsonb(results, small), JsonbLz4(results, small)
    duck, typed = Duck(results, full, duckdb), Typed(results, full)

    def load_and_drop(peer: Metacan | Jsonb) -> None:
        peer.load()
        peer.drop()

    def load_typed() -> None:
        if not os.environ.get("KEEP"):
            input_path(full).unlink(missing_ok=True)  # make room for the CSV files
        typed.load(duck)

    parts: Parts = {
        "small.load": small_store.load,
        "small.refresh": lambda: small_store.refresh(SLOW_REPEATS, check=True),
        "small.queries": small_store.queries,
        "jsonb.load": jsonb.load,
        "jsonb.refresh": jsonb.refresh,
        "jsonb.queries": jsonb.queries,
        "lz4.load": lz4.load,
        "lz4.queries": lz4.queries,
        "ratio.metacan_load": lambda: load_and_drop(Metacan(results, ratio)),
        "ratio.jsonb_load": lambda: load_and_drop(Jsonb(results, ratio)),
        "blobs.decode": Blobs(results, sizes["blobs"]).decode,
        "export.short": Export(results, sizes["export"]).load,
        "export.long": Export(results, sizes["long_export"]).load,
        "upgrade.plain": Upgrade(results, sizes["upgrade"]).upgrade,
        "upgrade.authors": UpgradeWithAuthors(results, sizes["upgrade"]).upgrade,
        "duckdb.load": duck.load,  # first, while the input is cached: it reads the fastest
        "metacan.load": store.load,
        "metacan.refresh": lambda: store.refresh(1, check=False),
        "metacan.queries": store.queries,
        "duckdb.queries": duck.queries,
        "typed.load": load_typed,
        "typed.queries": typed.queries,
    }

    # Where two sizes coincide, one measurement serves both.
    if ratio in (small, full):
        del parts["ratio.metacan_load"]
    if ratio == small:
        del parts["ratio.jsonb_load"]
    if small == full:
        for action in ("load", "refresh", "queries"):
            parts[f"metacan.{action}"] = parts.pop(f"small.{action}")
    return parts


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
        except (BenchError, OSError, psycopg.Error, subprocess.CalledProcessError) as error:
            print(f"  FAILED: {error}", file=sys.stderr)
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
    if min(options.works, options.small) < 1:
        parser.error("ROWS and SMALL must be at least 1")

    # The server, once restarted, inherits the cores; it must be able to read the files.
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])
    os.umask(0o022)
    restart_server()
    sizes = choose_sizes(options.works, options.small)
    results = Results(options.out, describe_setup(sizes, options.duckdb), bool(options.parts))
    failed = run_parts(choose_parts(plan_parts(results, sizes, options.duckdb), options.parts))

    report.write(results.path)
    chart.draw(results.path)
    failed += [name for name, check in results.data["checks"].items() if not check["agree"]]
    if failed:
        sys.exit("these failed, or their answers differ: " + ", ".join(failed))


if __name__ == "__main__":
    main()
