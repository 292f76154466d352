"""Runs each query of docs/recipes.md as a reader, and checks it against the stored records."""

import re
from collections import Counter
from pathlib import Path

import pytest
from readers import connect_as_reader, load

DOCS = Path(__file__).parents[2] / "docs"
RECIPES = dict(re.findall(r"^## (.*)\n\n```sql\n([^`]*)```",
                          (DOCS / "recipes.md").read_text("utf-8"), re.MULTILINE))
METARESEARCH_THRESHOLD = 0.18908706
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
    assert_top(10, [row[:2] for row in rows],
               Counter(name for work in having(works, "candidate") for name in names(work)))


@answers("How many works does one institution have, by year?")
def one_institution(rows, works):
    own = [work for work in works if "McGill University" in names(work)]
    assert_counts([row[:2] for row in rows], own, "year")
    for year, _, fractional in rows:
        assert float(fractional) == pytest.approx(
            sum(1 / len(names(work)) for work in own if work["year"] == year), abs=0.051)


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


@answers("Which reviews are about Canada, according to both teachers?")
def reviews(rows, works):
    assert sorted(row[0] for row in rows) == sorted(
        work["id"] for work in works
        if work["about_ca_topic_consensus"] and work["genre_consensus"] == "review")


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


@answers("How much does the count depend on Codex's threshold?")
def sweep(rows, works):
    gemma_yes = [w for w in having(works, "candidate") if status(w) in ("consensus", "gemma_only")]
    assert len(rows) == 10
    for threshold, _, consensus, _ in rows:
        assert consensus == sum(codex_score(work) >= threshold for work in gemma_yes)


@answers("What did the new release change?")
def releases(rows, works):
    new_works = {row[0]: row[2] for row in rows}
    assert new_works["metaresearch"] == len(having(works, "consensus"))
    assert new_works["sts"] is None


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
    assert (DOCS / "recipes.md").read_text("utf-8").count("```sql") == len(CHECKS)


@pytest.mark.parametrize("question", RECIPES)
def test_recipe(question, reader, works):
    rows = reader.execute(RECIPES[question]).fetchall()
    assert rows
    CHECKS[question](rows, works)


def test_the_queries_of_the_what_if_page_give_rows(reader):
    queries = re.findall(r"```sql\n([^`]*)```", (DOCS / "what-if.md").read_text("utf-8"))
    assert [bool(reader.execute(query).fetchall()) for query in queries] == [True] * 4
