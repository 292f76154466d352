"""An audit's results and contrasts against R's survey package, and its published example."""

import csv
import ctypes
import math
import random
import subprocess
from collections import Counter
from pathlib import Path

import pytest

HERE = Path(__file__).parent

# Each audit is named after its head and aim.
AUDITS = [("about_ca_topic", "prevalence"), ("about_ca_topic", "precision"),
          ("about_ca_topic", "teachers"), ("study_design", "labels"), ("genre", "teachers")]

# R gets the works on which the teachers agree from the store, as a stratum that was seen whole.
SAMPLES = """COPY (
    SELECT audit, stratum, stratum_size, codex, gemma, verdict, has_abstract::text AS subgroup,
           1 AS works
    FROM metacan.audit_verdicts WHERE verdict <> 'unresolved'
    UNION ALL
    SELECT a.audit, 'agreement', sum(count(*)) OVER (PARTITION BY a.audit), '-', '-', '-',
           w.has_abstract::text, count(*)
    FROM metacan.audit_progress AS a
    JOIN metacan.work_votes AS v USING (head)
    JOIN metacan.works AS w USING (work_id)
    WHERE a.aim = 'teachers' AND v.outcome = 'agree'
    GROUP BY a.audit, w.has_abstract) TO STDOUT CSV HEADER"""


def code(db, audit):
    """Side with a teacher, mostly; leave a few works pending, and a few unresolved."""
    sample = db.execute(
        "SELECT work_id, codex, gemma FROM metacan.audit_verdicts WHERE audit = %s", [audit])
    for work, codex, gemma in sample.fetchall():
        chance = random.Random(audit + work)
        other = "review" if "genre" in audit else "qualitative"
        if gemma in ("yes", "no"):
            other = chance.choice(["yes", "no"])
        [verdict] = chance.choices([codex, gemma, other, "unresolved", None], [10, 8, 3, 0.3, 0.3])
        if verdict not in (None, "abstain"):
            db.execute("SELECT metacan.record_verdict(%s, %s, %s)", [audit, work, verdict])


@pytest.fixture(scope="module")
def store(module_db):
    """3,000 synthetic works, and a cohort of them in three periods of unequal length."""
    module_db.execute("CALL metacan.setup()")
    page = subprocess.check_output(["metacan-generate", "--works", "3000", "--shape", "cohort"])
    module_db.execute("SELECT metacan.ingest(%s::jsonb)", [page.decode()])
    module_db.execute("""
        SELECT metacan.save_cohort('periods', array_agg(work_id), groups => array_agg(
            CASE WHEN year < 2014 THEN '2000-2013' WHEN year < 2020 THEN '2014-2019'
                 ELSE '2020-2025' END))
        FROM metacan.work_predictions""")
    return module_db


def start(db, audit, head, aim, budget, cohort=None):
    """Draw an audit and a second wave a third as large, and code them."""
    db.execute("SELECT metacan.start_audit(%s, %s, %s::int, %s, %s, seed => 7)",
               [audit, head, budget, aim, cohort])
    db.execute("SELECT metacan.extend_audit(%s, %s::int)", [audit, budget // 3])
    code(db, audit)


def ask_r(db, script, query):
    """What a script prints for a query's rows: an estimate and its error, by the other columns."""
    with db.cursor().copy(query) as copy:
        printed = subprocess.check_output(["Rscript", HERE / script], input=b"".join(copy))
    return {tuple(row[:-2]): tuple(float(cell.replace("NA", "nan")) for cell in row[-2:])
            for row in csv.reader(printed.decode().splitlines())}


def test_every_aim_matches_r(store):
    with store.transaction(force_rollback=True):
        for head, aim in AUDITS:
            start(store, f"{head} {aim}", head, aim, 90 if aim == "teachers" else 240)
        start(store, "in groups", "about_ca_topic", None, 240, "periods")
        theirs = ask_r(store, "audit_results.R", SAMPLES)
        ours = store.execute("""
            SELECT audit, concat(measure, label), coalesce(subgroup, ''), estimate, se, r.note
            FROM metacan.audit_progress, unnest('{NULL, has_abstract}'::text[]) AS group_by,
                 metacan.audit_results(audit, group_by) AS r""").fetchall()

    assert len(ours) == 3 * (11 + 11 + 1 + (15 + 4 * 12) + 1 + 11)
    for *key, estimate, se, note in ours:
        # R is not asked about a label that no verdict has.
        expected = theirs.get(tuple(key), (0, 0))
        if estimate is not None:
            assert (estimate, se) == pytest.approx(expected, rel=1e-9, abs=1e-12), key
        else:
            # Only a label's own measures are withheld: if undefined, or if no miss was seen.
            assert "study_design" in key[0] and key[1].startswith(("codex_", "gemma_")), key
            assert expected[0] == 1 if "only a lower bound" in note else math.isnan(expected[0])


def test_contrasts_match_r(store):
    """A yes/no head, chosen labels, and a whole one-label head whose rare labels share strata."""
    heads = ["about_ca_topic", "study_design=observational or study_design=qualitative", "genre"]
    with store.transaction(force_rollback=True):
        for head in heads:
            start(store, head, head, None, 300, "periods")
        theirs = ask_r(store, "audit_contrasts.R", """COPY (
            SELECT audit, stratum, stratum_size, verdict, w.group_name
            FROM metacan.audit_verdicts JOIN metacan.cohort_works AS w USING (work_id)
            WHERE verdict <> 'unresolved') TO STDOUT CSV HEADER""")
        ours = store.execute("""
            SELECT audit, measure, coalesce(label, 'yes'), coalesce(group_name, ''), estimate, se
            FROM metacan.audit_progress, metacan.audit_contrasts(audit)
            UNION ALL
            SELECT audit, 'share', coalesce(label, 'yes'), subgroup, estimate, se
            FROM metacan.audit_progress, metacan.audit_results(audit, 'group')
            WHERE measure IN ('prevalence', 'share')""").fetchall()

    assert len(ours) == (1 + 1 + 9) * (2 + 2 + 1 + 3)
    assert sum(row[-1] is not None and row[-1] > 0 for row in ours) > 50
    for *key, estimate, se in ours:
        expected = theirs.get(tuple(key), (math.nan, math.nan) if key[1] == "ratio" else (0, 0))
        if math.isfinite(expected[0]):
            assert (estimate, se) == pytest.approx(expected, rel=1e-9, abs=1e-12), key
        else:
            assert (estimate, se) == (None, None), key


@pytest.fixture(scope="module")
def schools():
    """The stratified sample of California's schools that comes with survey."""
    script = "data(api, package = 'survey'); write.csv(apistrat, stdout())"
    printed = subprocess.check_output(["Rscript", "-e", script], text=True)
    return list(csv.DictReader(printed.splitlines()))


def test_schools_with_awards(db, schools):
    """The figures are those of svyby(~awards, ~yr.rnd) in survey 4.1.1."""
    sizes = {school["stype"]: int(school["fpc"]) for school in schools}
    groups = Counter((list(sizes).index(school["stype"]) + 1, school["awards"].lower(),
                      1 + (school["yr.rnd"] == "Yes")) for school in schools)
    strata, outcomes, subgroups = map(list, zip(*groups))
    votes = [None] * len(groups)
    figures = db.execute(
        """SELECT estimate, se FROM metacan_internal.audit_figures(
               'sts', 'precision', NULL, '{consensus, gemma_only, neither}', %s::bigint[],
               '{0, 0, 0}', true, %s::int[], %s::text[], %s::text[], %s::text[], %s::int[],
               %s::bigint[], false)
           WHERE measure IN ('prevalence', 'total')""",
        [list(sizes.values()), strata, votes, votes, outcomes, subgroups, list(groups.values())])
    assert [figure for row in figures for figure in row] == pytest.approx(
        [0.612844414495358, 0.0375302900583837, 0.802618600281823, 0.0851632446394664,
         3274.06, 233.162038914142, 683.51, 158.103446122334], abs=1e-8)


class Observation(ctypes.Structure):
    """McObservation of survey.h."""

    _fields_ = (("stratum", ctypes.c_int), ("count", ctypes.c_double),
                ("numerator", ctypes.c_double), ("denominator", ctypes.c_double))


class Ratio(ctypes.Structure):
    """McRatio of survey.h."""

    _fields_ = (("estimate", ctypes.c_double), ("se", ctypes.c_double))


def test_schools_scores_and_enrolment(schools, tmp_path):
    """No verdict is a number, so these go straight to core.  The figures are api.Rout.saved's."""
    source = HERE.parent.parent / "src"
    library = tmp_path / "survey.so"
    subprocess.run(["cc", "-shared", "-fPIC", f"-I{source}", source / "core/statistics/survey.c",
                    source / "core/statistics/quantile.c", "-lm", "-o", library], check=True)
    ratio = ctypes.CDLL(str(library)).mc_stratified_ratio
    ratio.restype = Ratio
    sizes = {school["stype"]: float(school["fpc"]) for school in schools}

    def mean(column):
        sample = [Observation(list(sizes).index(school["stype"]), 1, float(school[column]), 1)
                  for school in schools]
        return ratio((ctypes.c_double * 3)(*sizes.values()), 3,
                     (Observation * len(sample))(*sample), len(sample))

    score, enrolment = mean("api00"), mean("enroll")
    assert (round(score.estimate, 2), round(score.se, 4)) == (662.29, 9.4089)
    total = [figure * sum(sizes.values()) for figure in (enrolment.estimate, enrolment.se)]
    assert total == pytest.approx([3687178, 114642], abs=1)
