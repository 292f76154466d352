"""The examples of docs/research.md that need synthetic works: its exports and what-ifs."""

import csv
import json
import subprocess
import zipfile

import pytest
from manual import recipe, run_shell
from readers import connect_as_reader, load

METARESEARCH_THRESHOLD = 0.18908706


@pytest.fixture(scope="module")
def reader(module_db):
    load(module_db, "--works", "3000")
    load(module_db, "--works", "500", "--release", "v2")
    with connect_as_reader(module_db) as connection:
        yield connection


@pytest.fixture(scope="module")
def blobs(reader):
    """Each work's prediction in the current release, as JSON."""
    return dict(reader.execute(
        "SELECT work_id, metacan.work_json(work_id) -> 'prediction' FROM metacan.work_predictions"))


def answers(reader, words):
    """The rows of each query in the block that has these words."""
    script = recipe("sql", words).replace(";\n", ";\n\\echo ---\n")
    printed = subprocess.check_output(
        ["psql", "-Xqt", "--csv", "--set=ON_ERROR_STOP=1", "-U", reader.info.user,
         reader.info.dbname], input=f"SET search_path = metacan;\n{script}", encoding="utf-8")
    results = printed.split("---\n")[:-1]
    return [list(csv.reader(rows.splitlines(keepends=True))) for rows in results]


def test_another_threshold(reader, blobs):
    sweep, flips = answers(reader, "FROM threshold_flips(")
    scores = {work_id: blob["category_scores_codex"][0] for work_id, blob in blobs.items()
              if blob["threshold_uncertainty_score"] > 0}
    gemma_yes = [score for work_id, score in scores.items()
                 if "metaresearch" in blobs[work_id]["consensus_categories"]
                 or ("metaresearch" in blobs[work_id]["candidate_categories"]
                     and score < METARESEARCH_THRESHOLD)]
    assert len(sweep) == 4
    for threshold, _, consensus, _ in sweep:
        assert int(consensus) == sum(score >= float(threshold) for score in gemma_yes)
    assert flips and {row[0] for row in flips} == {
        work_id for work_id, score in scores.items() if 0.1 <= score < METARESEARCH_THRESHOLD}


def test_another_release(reader, blobs):
    comparison, changes = answers(reader, "FROM release_changes(")
    counts = {row[0]: row[1:3] for row in comparison}
    old_works, new_works = map(int, counts["metaresearch"])
    assert new_works == sum("metaresearch" in blob["consensus_categories"]
                            for blob in blobs.values())
    assert counts["sts"][1] == ""
    assert changes and new_works - old_works == sum(
        1 if change in ("added", "gained", "entered_by_rule") else -1 for _, change in changes)


def test_the_exports(module_db, blobs, tmp_path):
    members = sorted(blobs)[:200]
    module_db.execute("SELECT metacan.save_cohort('articles', %s::text[])", [members])
    module_db.execute("SELECT metacan.start_audit('trials', 'metaresearch', 50)")
    done = run_shell("set -e\n" + recipe("sh", "-o articles.csv"), module_db, tmp_path)
    assert done.returncode == 0, done.stderr

    with (tmp_path / "articles.csv").open(encoding="utf-8-sig") as file:
        assert {row["work_id"]: row["genre_gemma"] for row in csv.DictReader(file)} == {
            work_id: blobs[work_id]["genre_gemma"] for work_id in members}
    archive = (tmp_path / "articles.jsonl").read_bytes().splitlines()
    assert sorted(json.loads(line)["id"] for line in archive) == members
    assert (tmp_path / "articles.ris").read_text("utf-8").count("TY  - ") == len(members)
    with zipfile.ZipFile(tmp_path / "results.xlsx") as workbook:
        assert b">prevalence<" in b"".join(map(workbook.read, workbook.namelist()))
