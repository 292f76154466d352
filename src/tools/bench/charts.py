"""The queries behind charts, word for word the same on the facts and on DuckDB."""
import collections
import functools
import re
import statistics

from engines import DuckDB, Postgres, Script, literal, restart_server
from peers import Duck, Metacan
from results import timing

# A chart takes milliseconds, and a slow spell of a shared machine lasts longer.  So each chart's
# repeats are spread over several passes through them all.
PASSES = 9
REPEATS = 7
SQL = Script("charts")
CHARTS = [name for name in SQL.sections if name not in Script().sections]

# DuckDB compares an enum with a string more slowly than with an enum, which no BI tool sends.
CAST_BY_HAND = "duckdb_cast"

Side = tuple[Postgres | DuckDB, dict[str, str]]  # a session, and its query for each chart


def cast_literals(sql: str) -> str:
    """Give each string that is tested for equality its column's type.  IN gains nothing by it."""
    return re.sub(r"(\w+) = ('(?:[^']|'')*')", r"\1 = cast_to_type(\2, \1)", sql)


def chart_queries(store: Metacan) -> dict[str, str]:
    with store.session() as session:
        institution = literal(session.value(store.sql("largest_institution")))
    return {chart: SQL(chart, institution=institution) for chart in CHARTS}


def time_charts(store: Metacan, sides: dict[str, Side], question: str = "") -> None:
    """The sides take turns at each chart, so that a slow spell of the machine falls on them all."""
    turns = [(name, chart, db, queries[chart])
             for chart in CHARTS for name, (db, queries) in sides.items()]
    times: dict[tuple[str, str], list[float]] = collections.defaultdict(list)
    plans = {(name, chart): db.prepare(sql, store.works) for name, chart, db, sql in turns}
    for name, chart, db, sql in turns:
        store.results.answer(f"{chart}{question}@{store.works}", name, db.rows(sql))
    for name, chart, db, sql in PASSES * turns:
        db.run(sql)
        times[name, chart] += timing(functools.partial(db.run, sql), REPEATS)["times"]
    for (name, chart), seconds in times.items():
        store.results.record(f"{name}@{store.works}/{chart}", statistics.median(seconds), "s",
                             times=seconds, **plans[name, chart])


def beside_duckdb(store: Metacan, duck: Duck) -> None:
    restart_server()
    queries = chart_queries(store)
    cast = {chart: cast_literals(sql) for chart, sql in queries.items()}
    with store.session() as ours, duck.session() as theirs:
        theirs.rows("SET search_path = 'metacan';")
        time_charts(store, {store.name: (ours, queries), duck.name: (theirs, queries),
                            CAST_BY_HAND: (theirs, cast)})
