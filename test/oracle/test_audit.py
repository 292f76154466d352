"""Audits against R's survey package and SciPy."""

import random
import subprocess
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

HERE = Path(__file__).parent
PSQL = ["psql", "-Xq", "-v", "ON_ERROR_STOP=1", "-d"]
TRUE_RATES = {"consensus": 0.8, "candidate_only": 0.4, "neither": 0.02}


@pytest.fixture(scope="module")
def store(module_db):
    """A store of 8,000 synthetic works."""
    module_db.execute("CALL metacan.setup()")
    page = subprocess.check_output(["metacan-generate", "--works", "8000", "--shape", "cohort"])
    module_db.execute("SELECT metacan.ingest(%s::jsonb)", [page.decode()])
    module_db.execute((HERE.parent / "data/audit_counts.sql").read_text())
    return module_db


def simulated_verdicts(store, audit):
    """A verdict for each sampled work, yes at its stratum's rate."""
    sample = store.execute(
        "SELECT work_id, stratum FROM metacan.audit_verdicts WHERE audit = %s", [audit]
    )
    return {
        work: "yes" if random.Random(work).random() < TRUE_RATES[stratum] else "no"
        for work, stratum in sample
    }


def estimates(db, source, *parameters):
    return {row[0]: row[1:] for row in db.execute(f"SELECT * FROM {source}", parameters)}


@pytest.mark.parametrize("per_stratum, neither, left_out", [(20, 300, 0), (60, 400, 0.2)])
def test_estimates_match_r(store, per_stratum, neither, left_out):
    """In the second audit one stratum is whole, and some works are pending or unresolved."""
    store.execute("SELECT metacan.draw_audit('r', 'metaresearch', %s::int, 7, %s::int)",
                  [per_stratum, neither])
    chance = random.Random(1)
    for work, verdict in sorted(simulated_verdicts(store, "r").items()):
        if chance.random() >= left_out / 2:
            verdict = "unresolved" if chance.random() < left_out / 2 else verdict
            store.execute("SELECT metacan.record_verdict('r', %s, %s)", [work, verdict])
    with store.cursor().copy(
        """COPY (SELECT stratum, stratum_size, verdict FROM metacan.audit_verdicts
                 WHERE audit = 'r' AND verdict IN ('yes', 'no')) TO STDOUT CSV HEADER"""
    ) as copy:
        sample = b"".join(bytes(part) for part in copy)
    ours = estimates(store, "metacan.audit_estimates('r')")
    store.execute("SELECT metacan.drop_audit('r', force => true)")

    theirs = subprocess.check_output(["Rscript", HERE / "audit_survey.R"], input=sample)
    rows = [line.split() for line in theirs.decode().splitlines()]
    assert [row[0] for row in rows] == list(ours)
    for measure, estimate, se in rows:
        assert ours[measure][:2] == pytest.approx((float(estimate), float(se)), rel=1e-10)


def test_an_audit_survives_a_dump(store, db):
    store.execute("SELECT metacan.draw_audit('dumped', 'about_ca_topic', 5, 1)")
    code_all = """SELECT metacan.record_verdict(audit, work_id, %s) FROM metacan.audit_verdicts
                  WHERE audit = 'dumped'"""
    store.execute(code_all, ["yes"])
    db.execute("DROP EXTENSION metacan; DROP SCHEMA metacan")
    dump = subprocess.check_output(
        ["pg_dump", "--exclude-table-data=metacan_store.predictions",
         "--exclude-table-data=metacan_store.works", store.info.dbname]
    )
    subprocess.run([*PSQL, db.info.dbname], input=dump, check=True)
    for source in ("audit_verdicts", "audit_history", "audit_estimates('dumped')"):
        query = f"SELECT t::text FROM metacan.{source} AS t ORDER BY 1"
        assert db.execute(query).fetchall() == store.execute(query).fetchall() != []

    db.execute(code_all, ["no"])
    assert estimates(db, "metacan.audit_estimates('dumped')")["total"][0] == 0


def from_counts(db, works, yes, answers):
    counts = [[int(n), int(y), int(m - y), 0, 0, 0] for n, y, m in zip(works, yes, answers)]
    return estimates(db, "pg_temp.estimates(%s::bigint[])", counts)


@pytest.mark.parametrize("seed", range(20))
def test_total_has_the_gamma_interval(store, seed):
    """With so small a share sampled, the correction moves Fay and Feuer's ends by under 0.1%."""
    chance = np.random.default_rng(seed)
    answers = chance.integers(50, 500, 3)
    works = chance.integers(10**6, 10**8, 3)
    yes = chance.binomial(answers, [0.3, 0.1, 0.002])
    weights = works / answers

    def end(p, extra):
        mean, variance = weights @ yes + extra, weights**2 @ yes + extra**2
        return stats.gamma.ppf(p, mean**2 / variance, scale=variance / mean)

    ours = from_counts(store, works, yes, answers)["total"][2:4]
    assert ours == pytest.approx((end(0.025, 0), end(0.975, weights.max())), rel=1e-3)


@pytest.mark.parametrize("works, answers", [(11, 10), (60, 50), (188, 100), (15901, 200)])
def test_precision_has_its_coverage_at_every_true_value(store, works, answers):
    """The exact coverage, from the hypergeometric distribution."""
    seen = np.arange(answers + 1)
    low, high = np.transpose([
        from_counts(store, [works, 0, 0], [yes, 0, 0], [answers, 0, 0])["consensus_precision"][2:4]
        for yes in seen
    ]) * works
    truths = np.unique(np.linspace(0, works, 200).round())[:, None]
    covers = (low <= truths + 1e-6) & (truths - 1e-6 <= high)
    chances = np.exp(stats.hypergeom.logpmf(seen, works, truths, answers))
    assert (chances * covers).sum(1).min() >= 0.95
