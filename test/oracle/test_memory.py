"""A backend's memory stays flat.  The system is asked, since json-c allocates with malloc."""

import json
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

RECORD = json.loads((Path(__file__).parents[1] / "data/works/W2566701340.json").read_text())
BLOB = RECORD["prediction"]

# Good input, and a failure at each stage: the screen, json-c, the packer and the last check.
INPUTS = [json.dumps(BLOB), json.dumps(RECORD), '{"a": [NaN]}', '{"a": [1, {"b": 2}',
          json.dumps({"genre_codex": "reveiw"}), json.dumps({"id": "W1", "prediction": {"a": 1}}),
          json.dumps(BLOB | {"consensus_categories": ["sts"]})]

# Over 100,000 parses, leaking malloc's smallest block on any one of those paths would exceed this.
ALLOWED_KB = 256


@pytest.fixture(scope="module")
def backend(module_db):
    module_db.execute(r"""
        SET jit = off;
        CREATE FUNCTION private_kb() RETURNS integer VOLATILE
        RETURN substring(pg_read_file('/proc/self/status') FROM 'RssAnon:\s*(\d+)')::integer;

        CREATE FUNCTION refused(input text) RETURNS boolean LANGUAGE plpgsql AS $$
        BEGIN
            RETURN input::metacan.prediction IS NULL;
        EXCEPTION WHEN data_exception THEN
            RETURN true;
        END $$;

        CALL metacan.setup();
        CREATE FUNCTION refused_record(input jsonb) RETURNS boolean LANGUAGE plpgsql AS $$
        BEGIN
            RETURN NOT EXISTS (SELECT FROM metacan_internal.read_records(
                input, NULL::metacan_store.work_rows));
        EXCEPTION WHEN data_exception THEN
            RETURN true;
        END $$""")
    return module_db


def growth(db, expression, inputs, input_type, calls):
    """Run an expression on the inputs in turn, within one query.

    Returns how many kB the backend grew after the first tenth, and the sum of the results.
    """
    return db.execute(f"""
        SELECT max(kb) FILTER (WHERE n = %(calls)s) - min(kb), sum(result)
        FROM (SELECT n, ({expression})::integer AS result,
                     CASE WHEN n IN (%(calls)s / 10, %(calls)s) THEN private_kb() END AS kb
              FROM (SELECT n, (%(inputs)s::{input_type}[])[n %% %(count)s + 1] AS input
                    FROM (SELECT generate_series(1, %(calls)s::integer)) AS numbers (n)
                    OFFSET 0) AS inputs
              OFFSET 0) AS calls""",
                      {"inputs": inputs, "count": len(inputs), "calls": calls}).fetchone()


def test_good_and_bad_parses(backend):
    grown, refused = growth(backend, "refused(input)", INPUTS, "text", 105_000)
    assert refused == 75_000
    assert grown < ALLOWED_KB


def test_good_and_bad_records(backend):
    records = [RECORD, {"id": "W1", "mine": [1], "screen": {"opus_tier": "T"}, "title": 1}]
    grown, refused = growth(backend, "refused_record(input)", list(map(json.dumps, records)),
                            "jsonb", 8_000)
    assert refused == 4_000
    assert grown < ALLOWED_KB


@pytest.mark.parametrize("expression, each", [
    ("SELECT count(*) FROM metacan.votes(input)", 14),
    ("SELECT count(*) FROM metacan.scores(input)", 38),
    ("SELECT count(*) FROM metacan.verify(input)", 0),
    ("SELECT count(*) FROM metacan.decode(input)", 1),
    ("metacan.explain(input) LIKE 'genre%%'", 1),
])
def test_functions_called_for_each_row(backend, expression, each):
    grown, total = growth(backend, expression, [json.dumps(BLOB)], "metacan.prediction", 5_000)
    assert total == each * 5_000
    assert grown < ALLOWED_KB
