"""What a researcher waits for: a search, a cohort's figures, an export, and an audit."""
import functools
import os

from engines import Script, literal, restart_server
from loads import scratch_file
from peers import REPEATS, Duck, Metacan, Peer

SQL = Script("research")
COHORT_VIEWS = ["cohort_summary", "cohort_agreement", "cohort_top_20"]
AUDITED_HEADS = ["metaresearch", "study_design"]
EXPORT_FORMATS = ["jsonl", "csv"]


def look_up(store: Metacan, duck: Duck) -> None:
    with store.session() as db:
        doi = literal(db.value(SQL("some_doi")))
    searches: list[tuple[Peer, str]] = [(store, "matches"), (duck, "ilike")]
    for peer, search in searches:
        with peer.session() as db:
            for what, sql in (("search", SQL(search)), ("doi", SQL(f"{peer.name}_doi", doi=doi))):
                rows = db.rows(sql)
                peer.results.answer(f"{what}@{peer.works}", peer.name, rows)
                peer.results.time(peer.figure(what), functools.partial(db.run, sql), REPEATS,
                                  rows=len(rows))


def cohort(store: Metacan, size: int) -> None:
    with store.session() as db:
        db.rows(SQL("save_cohort", size=str(size)))
        for view in COHORT_VIEWS:
            db.rows(SQL(view))
            store.results.time(store.figure(view), functools.partial(db.run, SQL(view)), REPEATS)
        db.rows(SQL("drop_cohort"))


def export(store: Metacan) -> None:
    restart_server()
    for kind in EXPORT_FORMATS:
        with scratch_file() as path:
            store.run_client(f"export_{kind}", ["metacan-export", "-d", store.database,
                                                "--format", kind, "-o", os.fspath(path)])


def audits(store: Metacan) -> None:
    with store.session() as db:
        for head in AUDITED_HEADS:
            for step in ("plan_audit", "start_audit"):
                store.results.time(store.figure(f"{step}_{head}"),
                                   functools.partial(db.run, SQL(step, head=literal(head))))
            db.rows(SQL("drop_audit", head=literal(head)))
