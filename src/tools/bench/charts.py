"""The queries behind charts, word for word the same on the facts, the live views and DuckDB."""
import functools
import time

from engines import DuckDB, Postgres, Script, literal, restart_server
from peers import Duck, Metacan, Peer
from results import Results

# They take milliseconds, so many repeats cost little and steady the median.
REPEATS = 11
SQL = Script("charts", "chart_sources")
CHARTS = [name for name in Script("charts").sections if name not in Script().sections]


def statements(store: Metacan) -> dict[str, str]:
    with store.session() as db:
        institution = literal(db.value(SQL("largest_institution")))
    return {chart: SQL(chart, institution=institution) for chart in CHARTS}


def time_charts(peer: Peer, db: Postgres | DuckDB, queries: dict[str, str]) -> None:
    for chart, sql in queries.items():
        plan = db.prepare(sql, peer.works)
        peer.results.answer(f"{chart}@{peer.works}", peer.name, db.rows(sql))
        peer.results.time(peer.figure(chart), functools.partial(db.run, sql), REPEATS, **plan)


def on_facts(store: Metacan) -> None:
    restart_server()
    with store.session() as db:
        time_charts(store, db, statements(store))


def on_duckdb(duck: Duck, store: Metacan) -> None:
    with duck.session() as db:
        db.rows(SQL("duckdb_facts"))
    with duck.session() as db:
        db.rows("SET search_path = 'metacan';")
        time_charts(duck, db, statements(store))


def on_live_views(results: Results, store: Metacan) -> None:
    """These take seconds, so each runs once, with every table and index already in memory."""
    with store.session() as db:
        db.rows(SQL("live_facts"))
        for chart, sql in statements(store).items():
            sql = sql.replace("metacan.", "live.")
            plan = db.prepare(sql, store.works)
            start = time.perf_counter()
            rows = db.rows(sql)
            results.record(f"live@{store.works}/{chart}", time.perf_counter() - start, "s", **plan)
            results.answer(f"{chart}@{store.works}", "live", rows)
        db.rows("DROP SCHEMA live CASCADE")
