"""Refreshes: forced, beside DuckDB building the same, and after small changes."""
import functools
import statistics
import time
from typing import Any

import charts
from engines import DuckDB, Postgres, Script, restart_server
from meters import backends, peak_memory
from peers import REPEATS, Duck, Metacan, Peer
from results import timing

FORCED_REPEATS = 3
ROUNDS = 100
SQL = Script("changes")
DUCKDB_SQL = Script("duckdb_refresh")
SUMMARIES = ["category_summary", "institution_summary", "funder_summary", "route_coverage",
             "teacher_confusion", "teacher_agreement", "top_disagreements"]


def changed_works(works: int) -> int:
    """A thousand, or in a small store so few that the rounds do not add up to a full rebuild."""
    return max(3, min(1000, works // 1000))


def check_summaries(peer: Peer, db: Postgres | DuckDB, question: str, name: str) -> None:
    for summary in SUMMARIES:
        peer.results.answer(f"{summary}{question}@{peer.works}", name,
                            db.rows(Script("summaries")(summary)))


def measure(db: Postgres | DuckDB, command: str) -> dict[str, Any]:
    """One refresh.  It follows a checkpoint, as a scheduled one does, and so logs whole pages."""
    db.run("CHECKPOINT")
    before = db.value(SQL("wal_position"))
    start = time.perf_counter()
    db.run(SQL(command))
    return {"seconds": time.perf_counter() - start, "wal": db.value(SQL("wal_position")) - before,
            "steps": {summary: seconds for summary, seconds in db.rows(SQL("steps"))}}


def record_means(store: Metacan, what: str, runs: list[dict[str, Any]]) -> None:
    times = [round(run["seconds"], 3) for run in runs]
    steps = {step: statistics.mean(run["steps"][step] for run in runs) for step in runs[0]["steps"]}
    store.results.record(store.figure(what), statistics.mean(times), "s", times=times, steps=steps)
    store.results.record(store.figure(f"{what}_wal"),
                         statistics.mean(run["wal"] for run in runs), "bytes")


def first(store: Metacan) -> None:
    """Filling empty facts, which is what follows a first load."""
    restart_server()
    with store.session() as db:
        store.results.time(store.figure("first_refresh"),
                           functools.partial(db.run, SQL("forced_refresh")))
        store.results.record(store.figure("facts_size"), db.value(SQL("facts_size")), "bytes")
    store.results.record(store.figure("size"), store.size(), "bytes")


def forced(store: Metacan) -> None:
    with store.session() as db:
        runs = []
        with peak_memory(backends, "RssAnon") as memory:
            for _ in range(FORCED_REPEATS):
                runs.append(measure(db, "forced_refresh"))
                db.run("VACUUM ANALYZE metacan_store.fact_chunks")
        db.run("VACUUM")  # Autovacuum is off, and would have removed the old rows.
        record_means(store, "refresh", runs)
        store.results.record(store.figure("refresh_memory"), max(memory, default=0), "bytes")
        store.results.time(store.figure("idle_refresh"),
                           functools.partial(db.run, SQL("refresh")), REPEATS)
        check_summaries(store, db, "", store.name)


def in_duckdb(duck: Duck) -> None:
    with duck.session() as db:
        times = []
        for _ in range(1 + FORCED_REPEATS):
            db.run(DUCKDB_SQL("discard"))
            times += timing(functools.partial(db.run, DUCKDB_SQL("refresh")), 1)["times"]
        del times[0]  # The first fills the cache, as first() does for metacan.
        duck.results.record(duck.figure("refresh"), statistics.mean(times), "s", times=times)
        db.run("SET search_path = 'metacan';")
        check_summaries(duck, db, "", duck.name)


def after_changes(store: Metacan) -> None:
    """This changes the store.  What the rounds leave must be what a forced refresh then makes."""
    size = changed_works(store.works)
    with store.session() as db:
        db.run(SQL("choose_works", works=str(ROUNDS * size)))
        runs = []
        for start in range(0, ROUNDS * size, size):
            db.run(SQL("change_works", first=str(start), end=str(start + size)))
            runs.append(measure(db, "refresh"))
        record_means(store, "amend", runs)

    # A copy keeps the amended facts, so that both can be timed in the same minute.
    with store.copy() as kept:
        with store.session() as db:
            db.run(SQL("forced_refresh"))
        for peer, name in ((kept, "amended"), (store, "rebuilt")):
            with peer.session() as db:
                db.run("VACUUM metacan_store.fact_chunks")
                check_summaries(store, db, " after changes", name)
        restart_server()
        queries = charts.chart_queries(store)
        with kept.session() as amended, store.session() as rebuilt:
            charts.time_charts(store, {"amended": (amended, queries),
                                       "rebuilt": (rebuilt, queries)}, " after changes")
