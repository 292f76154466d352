"""On 100,000 synthetic works, searches and rankings are read from an index."""

import subprocess

import psycopg
import pytest

WORKS = 100_000


@pytest.fixture(scope="module")
def store(module_db):
    module_db.execute("CALL metacan.setup()")
    with subprocess.Popen(["metacan-generate", "--works", str(WORKS)],
                          stdout=subprocess.PIPE) as generator:
        subprocess.run(["metacan-load", "-d", module_db.info.dbname, "--quiet", "--no-refresh",
                        "-"], stdin=generator.stdout, check=True)
    module_db.execute("SET search_path = metacan; SET jit = off")
    assert module_db.execute("SELECT works FROM loaded_releases").fetchall() == [(WORKS,)]
    return module_db


def nodes_of(db, query):
    """Run a query, and list the nodes of its plan from the top."""
    explained, = db.execute(f"EXPLAIN (ANALYZE, TIMING off, FORMAT JSON) {query}").fetchone()
    nodes = [explained[0]["Plan"]]
    for node in nodes:
        nodes.extend(node.get("Plans", []))
    return nodes


def indexes_of(nodes):
    return {node.get("Index Name") for node in nodes}


def rows_read(nodes):
    """The most rows that any step took from a table of the store."""
    return max((node["Actual Rows"] + node.get("Rows Removed by Filter", 0)) * node["Actual Loops"]
               for node in nodes if "Relation Name" in node)


def by_scan(db, query):
    """The answer that a query gives without any index."""
    with db.transaction(force_rollback=True):
        db.execute("SET LOCAL enable_indexscan = off; SET LOCAL enable_bitmapscan = off")
        return db.execute(query, prepare=False).fetchall()


# In the pairs, the labels are far from independent.
@pytest.mark.parametrize("condition", [
    "@> 'metaresearch'", "@> 'insufficient_payload'", "@> 'genre=review'", "@~ 'metaresearch'",
    "@~ 'sts'", "@> 'about_ca_topic, genre=empirical'", "@~ 'metaresearch, domain=methods'",
])
def test_a_search_uses_gin_with_a_close_estimate(store, condition):
    query = f"SELECT work_id FROM predictions WHERE prediction {condition}"
    nodes = nodes_of(store, query)
    assert "predictions_labels" in indexes_of(nodes)
    assert 1 / 3 <= nodes[0]["Plan Rows"] / nodes[0]["Actual Rows"] <= 3
    assert sorted(store.execute(query).fetchall()) == sorted(by_scan(store, query))


@pytest.mark.parametrize("labels", ["genre=empirical", "domain=not_metaresearch", ""])
def test_a_common_label_is_estimated_closely(store, labels):
    top = nodes_of(store, f"SELECT FROM predictions WHERE prediction @> '{labels}'")[0]
    assert top["Plan Rows"] == pytest.approx(top["Actual Rows"], rel=0.05)


@pytest.mark.parametrize("labels", ["sts", "genre=review, genre=empirical"])
def test_an_impossible_consensus_is_estimated_near_zero(store, labels):
    top = nodes_of(store, f"SELECT FROM predictions WHERE prediction @> '{labels}'")[0]
    assert top["Actual Rows"] == 0
    assert top["Plan Rows"] < 10


@pytest.mark.parametrize("view", ["consensus_categories", "candidate_categories"])
def test_a_category_view_uses_gin(store, view):
    nodes = nodes_of(store, f"SELECT work_id FROM {view} WHERE category = 'metaresearch'")
    assert "predictions_labels" in indexes_of(nodes)


@pytest.mark.parametrize("order", [
    "", "ORDER BY conflict_score DESC", "ORDER BY conflict_score DESC, work_id"])
@pytest.mark.parametrize("condition, index", [
    ("true", "predictions_ranking"),
    ("field = 'Medicine' AND year = 2020", "predictions_ranking_within"),
])
def test_the_ranking_comes_from_an_index(store, condition, index, order):
    query = f"SELECT * FROM disagreement_ranking WHERE {condition} {order} LIMIT 100"
    nodes = nodes_of(store, query)
    assert index in indexes_of(nodes)
    assert not any("Sort" in node["Node Type"] for node in nodes)
    assert rows_read(nodes) == 100

    expected = by_scan(store, f"""SELECT work_id FROM work_predictions WHERE {condition}
                                  ORDER BY conflict_score DESC, work_id LIMIT 100""")
    assert [row[:1] for row in store.execute(query)] == expected


@pytest.mark.parametrize("query", [
    "SELECT * FROM disagreement_ranking JOIN six USING (work_id)",
    "SELECT * FROM six LEFT JOIN disagreement_ranking USING (work_id)",
    "SELECT * FROM disagreement_ranking WHERE work_id IN (TABLE six)",
    "SELECT * FROM six JOIN disagreement_ranking USING (work_id) ORDER BY conflict_score LIMIT 100",
])
def test_a_join_to_the_ranking_looks_up_only_the_works_that_match(store, query):
    with store.transaction(force_rollback=True):
        store.execute("""CREATE TEMPORARY TABLE six AS
                         SELECT work_id FROM disagreement_ranking ORDER BY md5(work_id) LIMIT 6;
                         ANALYZE six""")
        nodes = nodes_of(store, query)
        assert nodes[0]["Actual Rows"] == 6
        assert rows_read(nodes) == 6


@pytest.mark.parametrize("order", ["", "ORDER BY r.conflict_score DESC, work_id"])
def test_the_top_of_a_join_is_the_top_of_the_ranking(store, order):
    query = f"SELECT * FROM disagreement_ranking AS r JOIN works USING (work_id) {order} LIMIT 10"
    assert rows_read(nodes_of(store, query)) == 10
    assert [row[:1] for row in store.execute(query)] == by_scan(store, """
        SELECT work_id FROM work_predictions ORDER BY conflict_score DESC, work_id LIMIT 10""")


def test_the_first_query_of_a_session_numbers_the_top_from_the_index(store):
    with psycopg.connect(dbname=store.info.dbname) as fresh:
        assert rows_read(nodes_of(fresh, """SELECT row_number() OVER (), *
                                            FROM metacan.disagreement_ranking LIMIT 10""")) <= 11


def test_the_ranking_has_the_same_rows_in_a_join_and_is_in_order_without_one(store):
    alone = store.execute("SELECT conflict_score, work_id FROM disagreement_ranking").fetchall()
    joined = store.execute("""SELECT conflict_score, work_id
                              FROM disagreement_ranking JOIN works USING (work_id)""").fetchall()
    assert alone == sorted(joined, key=lambda row: (-row[0], row[1]))
    assert len(alone) > WORKS / 10


@pytest.mark.parametrize("direction", ["DESC", "ASC"])
@pytest.mark.parametrize("score", ["teacher_disagreement_score", "threshold_uncertainty_score"])
def test_the_top_by_a_published_score_comes_from_an_index(store, score, direction):
    rest = f"FROM work_predictions ORDER BY {score} {direction} LIMIT 100"
    nodes = nodes_of(store, f"SELECT * {rest}")
    assert not any("Sort" in node["Node Type"] for node in nodes)
    assert rows_read(nodes) == 100
    query = f"SELECT {score} {rest}"
    assert store.execute(query).fetchall() == by_scan(store, query)


@pytest.mark.parametrize("view", [
    "works", "predictions", "work_predictions", "work_votes", "disagreement_ranking",
    "consensus_categories", "candidate_categories", "work_keywords", "direct_labels"])
def test_one_work_is_found_by_its_key(store, view):
    work_id, = store.execute("SELECT work_id FROM disagreement_ranking LIMIT 1").fetchone()
    assert rows_read(nodes_of(store, f"SELECT * FROM {view} WHERE work_id = '{work_id}'")) < 10


@pytest.mark.parametrize("command", [
    "SELECT ingest(work_json(%s) || '{\"year\": 1999}')",
    "SELECT ingest(work_json(%s) || '{\"id\": \"W1\"}')",
    "SELECT delete_works(ARRAY[%s])",
])
def test_writing_one_work_scans_no_table(store, command):
    scans = """SELECT sum(seq_scan) FROM pg_stat_xact_user_tables
               WHERE schemaname = 'metacan_store' AND relname IN ('works', 'predictions')"""
    with store.transaction(force_rollback=True):
        work_id = store.execute("SELECT work_id FROM disagreement_ranking LIMIT 1").fetchone()
        before = store.execute(scans).fetchone()
        assert store.execute(command, work_id).fetchone() == (1,)
        assert store.execute(scans).fetchone() == before
