"""Importing verdicts, whose time must grow in step with their number."""
import contextlib
import json
import subprocess
from typing import Any

from engines import Postgres, literal
from peers import Metacan, scratch_file
from results import timing

PILOT = 40
REPEATS = 3
SIZES = [600, 6000]


def saved_file(db: Postgres, works: int) -> dict[str, Any]:
    """Draw an audit, and return what its form would save once every work is coded."""
    audit = literal(f"import {works}")
    db.rows(f"SELECT FROM metacan.start_audit({audit}, 'metaresearch', {works}, seed => 1)")
    db.rows(f"SELECT FROM metacan.assign_audit({audit}, '{{ada}}')")
    form = json.loads(db.value(
        f"SELECT contents::text FROM metacan_store.audit_form({audit}, 'ada', false, 'en')"))
    return {"metacan_verdicts": 2,
            **{key: form[key] for key in ("audit", "identity", "coder", "is_adjudication")},
            "events": [{"id": str(number), "work_id": work["work_id"], "verdict": "no",
                        "decided_at": "2026-01-01T00:00:00.000Z"}
                       for number, work in enumerate(form["works"])]}


def time_import(store: Metacan, db: Postgres, works: int) -> float:
    command = ["metacan-audit", "-d", store.database, "import"]
    with scratch_file() as path:
        path.write_text(json.dumps(saved_file(db, works)), "utf-8")
        return float(timing(lambda: subprocess.run([*command, str(path)], check=True,
                                                   stdout=subprocess.DEVNULL), 1)["value"])


def drop_audit(db: Postgres, works: int) -> None:
    db.rows(f"SELECT metacan.drop_audit('import {works}', force => true)")


def time_sizes(store: Metacan, db: Postgres, suffix: str) -> None:
    for works in SIZES:
        times = []
        for _ in range(REPEATS):
            times.append(time_import(store, db, works))
            drop_audit(db, works)
        store.results.record(store.figure(f"import_{works}{suffix}"),
                             sorted(times)[len(times) // 2], "s", times=times)


def imports(store: Metacan) -> None:
    """The second round has the statistics of a pilot, by which the audits' tables are tiny."""
    with contextlib.closing(Postgres(store.database)) as db:
        time_sizes(store, db, "")
        time_import(store, db, PILOT)
        for (table,) in db.rows("SELECT oid::regclass::text FROM pg_class WHERE relkind = 'r' AND"
                                " relnamespace = 'metacan_store'::regnamespace"
                                " AND relname ^@ 'audit'"):
            db.rows(f"VACUUM (FULL, ANALYZE) {table}")
        time_sizes(store, db, "_after_pilot")
        drop_audit(db, PILOT)
