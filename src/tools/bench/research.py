"""What a researcher waits for: a search, a cohort's figures, an export, and an audit."""
import functools
import os
import statistics

from engines import DuckDB, Postgres, Script, literal, restart_server
from peers import REPEATS, Duck, Metacan, Peer, scratch_file
from results import timing

SQL = Script("research")
EXPORT_FORMATS = ["jsonl", "csv"]
AUDIT_REPEATS = 3


def search(store: Metacan, duck: Duck) -> None:
    searches: list[tuple[Peer, str]] = [(store, "matches"), (duck, "ilike")]
    for peer, query in searches:
        with peer.session() as db:
            rows = db.rows(SQL(query))
            peer.results.answer(f"search@{peer.works}", peer.name, rows)
            peer.results.time(peer.figure("search"), functools.partial(db.run, SQL(query)), REPEATS,
                              rows=len(rows))


def long_searches(store: Metacan) -> None:
    with store.session() as db:
        for size in (500, 1000):
            sql = SQL("long_search", words=literal(db.value(SQL("word_list", size=str(size)))))
            store.results.time(store.figure(f"search_{size}"), functools.partial(db.run, sql),
                               REPEATS, rows=db.value(sql))


def cohort(store: Metacan, size: int) -> None:
    with store.session() as db:
        db.rows(SQL("save_cohort", size=str(size)))
        db.rows(SQL("cohort_summary"))
        store.results.time(store.figure("cohort_summary"),
                           functools.partial(db.run, SQL("cohort_summary")), REPEATS)
        db.rows(SQL("drop_cohort", cohort="'timed'"))


def export(store: Metacan) -> None:
    restart_server()
    for kind in EXPORT_FORMATS:
        with scratch_file() as path:
            store.run_client(f"export_{kind}", ["metacan-export", "-d", store.database,
                                                "--format", kind, "-o", os.fspath(path)])


def time_audit(store: Metacan, db: Postgres | DuckDB, frame: str, suffix: str) -> None:
    """The frame is a cohort's name as SQL, or NULL for the whole store."""
    store.results.time(store.figure(f"plan_audit{suffix}"),
                       functools.partial(db.run, SQL("plan_audit", cohort=frame)), AUDIT_REPEATS)
    times = []
    for _ in range(AUDIT_REPEATS):
        times += timing(functools.partial(db.run, SQL("start_audit", cohort=frame)), 1)["times"]
        db.rows(SQL("drop_audit"))
    store.results.record(store.figure(f"start_audit{suffix}"), statistics.median(times), "s",
                         times=times)


def audits(store: Metacan, size: int) -> None:
    with store.session() as db:
        time_audit(store, db, "NULL", "")
        db.rows(SQL("save_grouped_cohorts", size=str(size)))
        db.rows("VACUUM ANALYZE metacan_store.cohorts, metacan_store.cohort_members")
        for name in ("ungrouped", "grouped"):
            time_audit(store, db, literal(name), f"_{name}")
            db.rows(SQL("drop_cohort", cohort=literal(name)))
