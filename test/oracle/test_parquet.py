"""The manual's two recipes take a view to typed Parquet, and the publisher's Parquet in."""

import datetime
import json
import os
import struct
import subprocess

import pytest

from manual import PROJECT, find_duckdb, recipe, run_shell


@pytest.fixture(scope="module")
def duckdb():
    def run(query, folder):
        output = subprocess.check_output([find_duckdb(), "-json", "-c", query], cwd=folder)
        return json.loads(output or "[]")
    return run


def run_recipe(script, db, folder):
    return run_shell(script, db, folder, PATH=f"{os.environ['PATH']}:{find_duckdb().parent}")


def generate(*options):
    return subprocess.check_output(["metacan-generate", "--works=60", "--gaps", *options])


def write_view(db, folder, view):
    script = recipe("sh", "TO 'view.parquet'").replace("metacan.cohort_works", view)
    return run_recipe(script, db, folder)


def test_a_view_keeps_its_types_and_its_text(db, duckdb, tmp_path):
    db.execute("CALL metacan.setup()")
    subprocess.run(["metacan-load", "-qd", db.info.dbname, "--no-refresh", "-",
                    PROJECT / "test/data/awkward_works.jsonl"], input=generate(), check=True)
    db.execute("SELECT metacan.save_cohort('all', ARRAY(SELECT work_id FROM metacan.works))")
    done = write_view(db, tmp_path, "metacan.cohort_works")
    assert (done.returncode, done.stderr, os.listdir(tmp_path)) == (0, "", ["view.parquet"])

    stored = db.execute("SELECT * FROM metacan.cohort_works ORDER BY work_id")
    names = {"text": "VARCHAR", "bool": "BOOLEAN", "int2": "SMALLINT", "int4": "INTEGER",
             "float4": "FLOAT", "float8": "DOUBLE"}
    types = {column.name: names[db.adapters.types[column.type_code].name]
             for column in stored.description}
    assert [(column["column_name"], column["column_type"])
            for column in duckdb("FROM (DESCRIBE 'view.parquet')", tmp_path)] == [*types.items()]

    def exactly(row):
        return [struct.pack("f", value) if kind == "FLOAT" and value is not None else value
                for kind, value in zip(types.values(), row)]

    duckdb("COPY (FROM 'view.parquet' ORDER BY work_id) TO 'read.jsonl'", tmp_path)
    read = [exactly(json.loads(line).values()) for line in (tmp_path / "read.jsonl").open("rb")]
    assert len(read) > 60 and read == [exactly(row) for row in stored]


def test_other_types_and_empty_text(db, duckdb, tmp_path):
    db.execute("""CREATE VIEW mine AS SELECT '' AS "it's", NULL::text AS missing, 1.5 AS share,
        9007199254740993 AS big, date '2026-04-03' AS day, '{1,2}'::int[] AS list,
        timestamptz '2026-04-03 12:00+02' AS moment""")
    assert write_view(db, tmp_path, "mine").stderr == ""
    moment = datetime.datetime(2026, 4, 3, 10, tzinfo=datetime.timezone.utc)
    assert duckdb("SELECT * REPLACE (epoch(moment) AS moment, month(day) AS day) "
                  "FROM 'view.parquet'", tmp_path) == [
        {"it's": "", "missing": None, "share": 1.5, "big": 9007199254740993, "day": 4,
         "list": "{1,2}", "moment": moment.timestamp()}]


def test_a_view_that_fails_leaves_no_parquet(db, tmp_path):
    db.execute("CREATE VIEW mine AS SELECT 1 / (5000 - n) FROM generate_series(1, 5000) AS n")
    assert "division by zero" in write_view(db, tmp_path, "mine").stderr
    assert not (tmp_path / "view.parquet").exists()


def test_the_publishers_parquet_loads_whole(db, duckdb, tmp_path):
    db.execute("CALL metacan.setup()")
    works = [json.loads(line) for line in generate().splitlines()]
    predictions = [{**work["prediction"], "id": work["id"]} for work in works if work["prediction"]]
    scores = [{"id": work["id"], "score_opus": 1 / (n + 3), "score_gpt": 1e-9 / (n + 7),
               "score_grok": 0.5, "score_spread": 0.25, "validation_status": "score_only"}
              for n, work in enumerate(works)]
    floats = ", ".join(f"{key}::FLOAT{'[]' if 'scores' in key else ''} AS {key}"
                       for key in predictions[0] if "score" in key)
    for name, rows, columns in [("predictions", predictions, f"* REPLACE ({floats})"),
                                ("scores", scores, "*")]:
        (tmp_path / "made.json").write_text(json.dumps(rows))
        duckdb(f"COPY (SELECT {columns} FROM 'made.json') TO 'frame_{name}.parquet'", tmp_path)

    refused = run_recipe("metacan-load -d metacan frame_scores.parquet", db, tmp_path)
    assert refused.returncode == 1 and '"Parquet" in the manual' in refused.stderr

    done = run_recipe(recipe("sh", "frame_predictions.parquet"), db, tmp_path)
    assert done.returncode == 0, done.stderr
    assert "rounded" not in done.stderr
    for prediction in predictions:
        assert db.execute("""SELECT prediction OPERATOR(metacan.=) %s::metacan.prediction
                             FROM metacan_store.predictions WHERE work_id = %s""",
                          [json.dumps(prediction), prediction["id"]]).fetchall() == [(True,)]
    stored = db.execute("SELECT work_id, score_opus, score_gpt FROM metacan.works").fetchall()
    assert sorted(stored) == sorted((row["id"], row["score_opus"], row["score_gpt"])
                                    for row in scores)
