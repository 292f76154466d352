"""The queries behind charts, word for word the same on the facts and on DuckDB."""
import functools

from engines import DuckDB, Postgres, Script, literal, restart_server
from peers import Duck, Metacan

# They take milliseconds, so many repeats cost little and steady the median.
REPEATS = 21
SQL = Script("charts")
CHARTS = [name for name in SQL.sections if name not in Script().sections]


def time_charts(store: Metacan, db: Postgres | DuckDB, name: str, question: str) -> None:
    with store.session() as session:
        institution = literal(session.value(store.sql("largest_institution")))
    for chart in CHARTS:
        sql = SQL(chart, institution=institution)
        plan = db.prepare(sql, store.works)
        store.results.answer(f"{chart}{question}@{store.works}", name, db.rows(sql))
        store.results.time(f"{name}@{store.works}/{chart}", functools.partial(db.run, sql),
                           REPEATS, **plan)


def on_facts(store: Metacan, name: str = Metacan.name, question: str = "") -> None:
    restart_server()
    with store.session() as db:
        time_charts(store, db, name, question)


def on_duckdb(duck: Duck, store: Metacan) -> None:
    with duck.session() as db:
        db.rows("SET search_path = 'metacan';")
        time_charts(store, db, duck.name, "")
