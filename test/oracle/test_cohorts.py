"""A cohort's fingerprint, computed as docs/research.md defines it, and its plans."""

import hashlib
import json
import struct
import subprocess
from pathlib import Path

import pytest
from readers import load
from test_plans import nodes_of, rows_read

PROJECT = Path(__file__).parents[2]


def bits(score):
    if score is None:
        return None
    single, = struct.unpack("f", struct.pack("f", score))
    rounded, = struct.unpack("f", struct.pack("f", float(f"{single:.7g}")))
    return struct.pack(">d", rounded).hex()


def metadata_of(record):
    scores = record["machine_scores"]
    assert not record["direct_labels"]
    return [*(record[key] for key in ("id", "doi", "title", "year", "lang", "type", "venue")),
            *(record[key] for key in ("topic", "field", "cited_by", "is_retracted")),
            record["has_abstract"],
            *(record["routes"][key] for key in ("ca_aff", "ca_fund", "ca_venue", "about_ca")),
            *(record[key] for key in ("ca_institutions", "funders", "keywords")),
            *(bits(scores[key]) for key in ("score_opus", "score_gpt", "score_spread")),
            scores["validation_status"], None]


@pytest.mark.parametrize("groups", [None, ["été", "hiver", "été", "été", "hiver"]])
def test_the_fingerprint_of_the_real_works(db, groups):
    texts = [file.read_text("utf-8") for file in sorted(PROJECT.glob("test/data/works/*.json"))]
    db.execute("CALL metacan.setup()")
    digests = b""
    for place, text in enumerate(texts):
        db.execute("SELECT metacan.ingest(%s::jsonb)", [text])
        record = json.loads(text)
        values = [None if value == "" else value for value in metadata_of(record)]
        blob = json.dumps(record["prediction"])
        packed, = db.execute("SELECT %s::text::metacan.prediction", [blob], binary=True).fetchone()
        for content in (json.dumps(values, ensure_ascii=False).encode(), packed):
            digests += hashlib.sha256(content).digest()[:16]
        if groups:
            digests += hashlib.sha256(groups[place].encode()).digest()[:16]

    db.execute("""SELECT metacan.save_cohort('real', array_agg(work_id ORDER BY work_id),
                                             groups => %s) FROM metacan.works""", [groups])
    assert db.execute("SELECT fingerprint FROM metacan.cohorts").fetchall() == [
        (hashlib.sha256(digests).hexdigest(),)]


@pytest.fixture(scope="module")
def store(module_db):
    load(module_db, "--works", "5000")
    module_db.execute("""
        SET search_path = metacan;
        SELECT save_cohort('all', ARRAY(SELECT work_id FROM works));
        SELECT save_cohort('few', ARRAY(SELECT work_id FROM works ORDER BY doi LIMIT 100))""")
    return module_db


@pytest.mark.parametrize("is_analysed", [False, True])
@pytest.mark.parametrize("view", [
    "cohort_works", "cohort_summary", "cohort_agreement", "cohort_disagreements"])
def test_a_cohort_reads_only_its_members(store, view, is_analysed):
    if is_analysed:
        store.execute("ANALYZE metacan_store.cohorts, metacan_store.cohort_members")
    assert rows_read(nodes_of(store, f"SELECT * FROM {view} WHERE cohort = 'few'")) == 100


@pytest.mark.parametrize("order", ["", "ORDER BY conflict_score DESC, work_id"])
def test_the_top_of_a_cohort_looks_up_only_its_own_titles(store, order):
    top = f"SELECT * FROM cohort_disagreements WHERE cohort = 'few' {order} LIMIT 5"
    nodes = nodes_of(store, top)
    assert [node["Actual Loops"] for node in nodes if node.get("Relation Name") == "works"] == [5]


def test_the_demo_shows_a_search_and_a_cohort(store):
    scripts = [f"--file={PROJECT}/src/tools/demo/{name}.sql" for name in ("cohort", "audit")]
    shown = subprocess.run(["psql", "-Xq", "--set=ON_ERROR_STOP=1", *scripts, store.info.dbname],
                           check=True, stdout=subprocess.PIPE).stdout.decode()
    works, = store.execute(
        r"SELECT count(*) FROM works WHERE title ~* '\m(health|sant[eé])\M'").fetchone()
    assert f"kept the {works} works" in shown
    assert "This cohort holds synthetic records" in shown
