"""The queries behind charts, word for word the same on the facts and on DuckDB."""
import functools
import re
import statistics

from engines import DuckDB, Postgres, Script, literal, restart_server
from peers import Duck, Metacan
from results import timing

# A chart takes milliseconds, and a slow spell of a shared machine lasts longer.  So each chart's
# repeats are spread over several passes through them all.
PASSES = 5
REPEATS = 7
SQL = Script("charts")
CHARTS = [name for name in SQL.sections if name not in Script().sections]

# DuckDB compares an enum with a string more slowly than with an enum, which no BI tool sends.
CAST_BY_HAND = "duckdb_cast"


def cast_literals(sql: str) -> str:
    """Give each string that is tested for equality its column's type.  IN gains nothing by it."""
    return re.sub(r"(\w+) = ('(?:[^']|'')*')", r"\1 = cast_to_type(\2, \1)", sql)


def chart_queries(store: Metacan) -> dict[str, str]:
    with store.session() as session:
        institution = literal(session.value(store.sql("largest_institution")))
    return {chart: SQL(chart, institution=institution) for chart in CHARTS}


def time_charts(store: Metacan, db: Postgres | DuckDB, queries: dict[str, str], name: str,
                question: str = "") -> None:
    plans = {chart: db.prepare(sql, store.works) for chart, sql in queries.items()}
    times: dict[str, list[float]] = {chart: [] for chart in queries}
    for chart, sql in queries.items():
        store.results.answer(f"{chart}{question}@{store.works}", name, db.rows(sql))
    for _ in range(PASSES):
        for chart, sql in queries.items():
            db.run(sql)
            times[chart] += timing(functools.partial(db.run, sql), REPEATS)["times"]
    for chart, seconds in times.items():
        store.results.record(f"{name}@{store.works}/{chart}", statistics.median(seconds), "s",
                             times=seconds, **plans[chart])


def on_facts(store: Metacan, name: str = Metacan.name, question: str = "") -> None:
    restart_server()
    with store.session() as db:
        time_charts(store, db, chart_queries(store), name, question)


def on_duckdb(duck: Duck, store: Metacan) -> None:
    queries = chart_queries(store)
    with duck.session() as db:
        db.rows("SET search_path = 'metacan';")
        time_charts(store, db, queries, duck.name)
        time_charts(store, db, {chart: cast_literals(sql) for chart, sql in queries.items()},
                    CAST_BY_HAND)
