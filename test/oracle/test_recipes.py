"""Runs each question of docs/charts.md as a reader, and checks it against the stored records."""

import re
from collections import Counter
from pathlib import Path

import pytest
from psycopg.types.json import Jsonb
from readers import connect_as_reader, load

PAGE = (Path(__file__).parents[2] / "docs" / "charts.md").read_text("utf-8")
RECIPES = dict(re.findall(r"^-- (.*\?)\n([^;]*;)", PAGE, re.MULTILINE))
METARESEARCH_THRESHOLD = 0.18908706
UNPREDICTED = [{"id": "W1", "ca_institutions": "McGill University; McGill University"},
               {"id": "W2", "ca_institutions": "McGill University; Unlabelled College"}]
CHECKS = {}


def answers(question):
    def register(check):
        CHECKS[question] = check
        return check
    return register


def having(works, level, category="metaresearch"):
    return [work for work in works if category in work[f"{level}_categories"]]


def codex_score(work):
    return work["category_scores_codex"][0]


def is_covered(work):
    return work["threshold_uncertainty_score"] > 0


def status(work):
    if "metaresearch" in work["consensus_categories"]:
        return "consensus"
    if not is_covered(work):
        return "not_assessable"
    return "codex_only" if codex_score(work) >= METARESEARCH_THRESHOLD else "gemma_only"


def names(work, key="ca_institutions"):
    return set(work[key].split("; ")) - {""}


def group(work, *keys):
    """These values as the views show them, where missing text is NULL."""
    return tuple(None if work[key] == "" else work[key] for key in keys)


def assert_counts(rows, works, *keys):
    assert {row[:-1]: row[-1] for row in rows} == Counter(group(work, *keys) for work in works)


def assert_top(length, rows, counts):
    assert [count for _, count in rows] == [count for _, count in counts.most_common(length)]
    assert all(counts[key] == count for key, count in rows)


@answers("What share of works do both teachers call observational?")
def share_of_a_consensus(rows, works):
    agreed = [work["study_design_codex"] for work in works
              if work["study_design_codex"] == work["study_design_gemma"]]
    count = agreed.count("observational")
    assert count > 0 and len(agreed) < len(works)
    assert list(map(float, rows[0])) == pytest.approx([count / len(works), count / len(agreed)])


@answers("How many works does either teacher call a review?")
def either_teacher(rows, works):
    codex, gemma = ({work["id"] for work in works if work[key] == "review"}
                    for key in ("genre_codex", "genre_gemma"))
    assert codex - gemma and rows == [(len(codex | gemma), len(gemma))]


@answers("How many of each institution's works have a prediction?")
def stored_and_predicted(rows, works):
    predicted = Counter(name for work in works for name in names(work))
    stored = predicted + Counter(name for work in UNPREDICTED for name in names(work))
    assert sorted(rows) == sorted((name, stored[name], predicted[name]) for name in stored)


@answers("How many works does each category have?")
def categories(rows, works):
    assert len(rows) == 8
    for category, candidates, consensus in rows:
        assert candidates == len(having(works, "candidate", category))
        assert consensus == (len(having(works, "consensus")) if category == "metaresearch"
                             else None)


@answers("Is metaresearch growing?")
def growth(rows, works):
    assert {row[0]: row[1] for row in rows} == Counter(work["year"] for work in works)
    for year, _, consensus, rate in rows:
        judged = [work for work in works if work["year"] == year and is_covered(work)]
        assert consensus == len(having(judged, "consensus"))
        assert float(rate) == pytest.approx(1000 * int(consensus) / len(judged), abs=0.051)


@answers("How does a category divide by year and language?")
def category_by_year(rows, works):
    assert_counts([row[:3] for row in rows], having(works, "candidate"), "year", "lang")
    assert_counts([(*row[:2], row[3]) for row in rows if row[3]], having(works, "consensus"),
                  "year", "lang")


@answers("Which study designs do French works have, by year?")
def french_designs(rows, works):
    assert_counts(rows, [w for w in works if w["lang"] == "fr"], "year", "study_design_consensus")


@answers("What are the genres called in French?")
def french_names(rows, works):
    genres = Counter(work["genre_consensus"] for work in works)
    assert sorted(count for _, count in rows) == sorted(genres.values())
    assert dict(rows)["Méthodes"] == genres["methods"] > 0


@answers("Which venues publish the most observational studies?")
def venues(rows, works):
    assert_top(20, rows, Counter(work["venue"] for work in works if work["venue"]
                                 and work["study_design_consensus"] == "observational"))


@answers("Which works are behind a count?")
def drill_down(rows, works):
    assert rows == sorted(
        group(work, "id", "title", "doi") for work in works
        if group(work, "study_design_consensus", "year", "field")
        == ("observational", 2020, "Medicine"))


@answers("Which institutions have the most metaresearch candidates?")
def institutions(rows, works):
    for name, _, fractional in rows:
        assert float(fractional) == pytest.approx(
            sum(1 / len(names(work)) for work in having(works, "candidate") if name in names(work)))
    assert_top(10, [row[:2] for row in rows],
               Counter(name for work in having(works, "candidate") for name in names(work)))


@answers("How many works does one institution have, by year?")
def one_institution(rows, works):
    own = [work for work in works if "McGill University" in names(work)]
    assert_counts([row[:2] for row in rows], own, "year")
    for year, _, fractional in rows:
        assert float(fractional) == pytest.approx(
            sum(1 / len(names(work)) for work in own if work["year"] == year))


@answers("How many do several institutions have between them?")
def several_institutions(rows, works):
    found = [len(names(work) & {"McGill University", "University of Toronto"}) for work in works]
    assert 2 in found and rows == [(len(found) - found.count(0),)]


@answers("Who funds the metaresearch candidates?")
def funders(rows, works):
    assert_top(20, rows, Counter(
        name for work in having(works, "candidate") for name in names(work, "funders")))


@answers("What would a search by affiliation miss?")
def missed(rows, works):
    unaffiliated = [work for work in works if not work["routes"]["ca_aff"]]
    for category, _, count in rows:
        assert count == len(having(unaffiliated, "candidate", category))


@answers("Who stands behind the metaresearch candidates?")
def statuses(rows, works):
    assert dict(rows) == Counter(map(status, having(works, "candidate")))


@answers("Where do the teachers disagree most in one field?")
def disagreements(rows, works):
    scores = [row[2] for row in rows]
    assert len(rows) == 20 and scores == sorted(scores, reverse=True)
    assert {row[0] for row in rows} <= {work["id"] for work in works if work["field"] == "Medicine"}


@answers("On which study designs do they differ?")
def confusion(rows, works):
    pairs = ((work["study_design_codex"], work["study_design_gemma"]) for work in works)
    assert_top(10, [(row[:2], row[2]) for row in rows], Counter(p for p in pairs if p[0] != p[1]))


@answers("Which genres do they confuse, in each type of work?")
def genre_confusion(rows, works):
    assert_counts(rows, [work for work in works if work["genre_codex"] != work["genre_gemma"]],
                  "type", "genre_codex", "genre_gemma")


@answers("Are conflicts stronger in some languages or routes?")
def conflict_scores(rows, works):
    assert sum(row[2] for row in rows) == len(works)
    for language, is_affiliated, count, mean in rows:
        scores = [work["conflict_score"] for work in works if group(work, "lang") == (language,)
                  and work["routes"]["ca_aff"] == is_affiliated]
        assert (count, mean) == (len(scores), pytest.approx(sum(scores) / len(scores)))


@answers("Do they agree less on French works?")
def languages(rows, works):
    assert [row[0] for row in rows] == ["en", "fr"]
    for language, n, kappa, _, _ in rows:
        pairs = [(w["genre_codex"], w["genre_gemma"]) for w in works if w["lang"] == language]
        codex, gemma = map(Counter, zip(*pairs))
        chance = sum(codex[genre] * gemma[genre] for genre in codex) / len(pairs) ** 2
        observed = sum(a == b for a, b in pairs) / len(pairs)
        assert (n, kappa) == (len(pairs), pytest.approx((observed - chance) / (1 - chance)))


@answers("Which candidates did Codex only just turn down?")
def near_misses(rows, works):
    refused = [work for work in having(works, "candidate") if status(work) == "gemma_only"]
    refused.sort(key=codex_score, reverse=True)
    assert [row[0] for row in rows] == [work["id"] for work in refused[:20]]


@pytest.fixture(scope="module")
def reader(module_db):
    load(module_db, "--works", "3000")
    load(module_db, "--works", "500", "--release", "v2")
    # The generator invents its institutions, so the two that the recipes name are added.
    module_db.execute("""
        SELECT metacan.ingest(jsonb_agg(jsonb_build_object('id', work_id, 'ca_institutions',
            concat_ws('; ', ca_institutions, CASE WHEN work_id ~ '1$' THEN 'McGill University' END,
                      CASE WHEN work_id ~ '1.$' THEN 'University of Toronto' END))))
        FROM metacan.works WHERE work_id ~ '1.?$'""")
    module_db.execute("SELECT metacan.ingest(%s)", [Jsonb(UNPREDICTED)])
    module_db.execute("CALL metacan.refresh()")
    with connect_as_reader(module_db) as connection:
        yield connection


@pytest.fixture(scope="module")
def works(reader):
    """Each record of the current release, with its prediction's keys and its live score."""
    records = reader.execute(
        "SELECT metacan.work_json(work_id), conflict_score FROM metacan.work_predictions")
    return [record | record["prediction"] | {"conflict_score": score} for record, score in records]


def test_every_query_on_the_page_has_a_check():
    assert RECIPES.keys() == CHECKS.keys()
    questions, _ = PAGE.split("\n## Facts\n")
    assert len(re.findall(r"^SELECT ", questions, re.MULTILINE)) == len(CHECKS)


def test_the_first_table_names_views_that_a_reader_can_read(reader):
    views = re.findall(r"`(\w+)`", "".join(re.findall(r"^\|.*\? \|(.*)", PAGE, re.MULTILINE)))
    assert "work_facts" in views
    for view in views:
        reader.execute(f"SELECT FROM metacan.{view} LIMIT 1")


def test_an_abstention_is_a_null_vote_but_a_false_consensus(reader, works):
    assert reader.execute("""
        SELECT metaresearch_codex, metaresearch_consensus, count(*)
        FROM metacan.work_facts WHERE is_uncovered GROUP BY 1, 2""").fetchall() == [
            (None, False, sum(not is_covered(work) for work in works))]


@pytest.mark.parametrize("question", RECIPES)
def test_recipe(question, reader, works):
    rows = reader.execute(RECIPES[question]).fetchall()
    assert rows
    CHECKS[question](rows, works)
