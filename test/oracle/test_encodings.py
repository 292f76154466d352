"""Text stays as it is, whatever the encodings of the database and the client."""

import json
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest

RECORD = json.loads((Path(__file__).parents[1] / "data/works/W2566701340.json").read_text())
ACCENTED = RECORD | {"title": "Métarecherche", "mine": "é",
                     "prediction": RECORD["prediction"] | {"prediction_status": "validé"}}
ACCENTED_TEXT = json.dumps(ACCENTED, ensure_ascii=False)


@contextmanager
def database_in(db, encoding):
    name = f"{db.info.dbname}_other"
    db.execute(f"CREATE DATABASE {name} TEMPLATE template0 ENCODING '{encoding}' LOCALE 'C'")
    try:
        with psycopg.connect(dbname=name, client_encoding="UTF8", autocommit=True) as other:
            yield other
    finally:
        db.execute(f"DROP DATABASE {name} WITH (FORCE)")


def round_trip(db):
    db.execute("CALL metacan.setup()")
    db.execute("SELECT metacan.ingest(%s::text::jsonb)", [ACCENTED_TEXT])
    text, = db.execute("SELECT metacan.work_json(%s)::text", [RECORD["id"]]).fetchone()
    return json.loads(text)


def test_a_latin1_client(module_db):
    with psycopg.connect(dbname=module_db.info.dbname, client_encoding="LATIN1") as client:
        assert round_trip(client) == ACCENTED


def test_a_latin1_database_is_refused(module_db):
    with database_in(module_db, "LATIN1") as db:
        with pytest.raises(psycopg.errors.FeatureNotSupported, match="needs a UTF8 database"):
            db.execute("CREATE EXTENSION metacan")


def test_a_sql_ascii_database_takes_only_utf8(module_db):
    with database_in(module_db, "SQL_ASCII") as db:
        db.execute("CREATE EXTENSION metacan")
        assert round_trip(db) == ACCENTED
        with pytest.raises(psycopg.DataError, match="not UTF-8"):
            db.execute(r"""SELECT e'{"model_version": "\xe9"}'::metacan.prediction""")
        with pytest.raises(psycopg.DataError, match="not UTF-8"):
            db.execute(r"""SELECT metacan.ingest(e'{"id": "W1", "title": "\xe9"}')""")
