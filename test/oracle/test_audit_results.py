"""audit_results() against R's survey package, for every aim, and survey's own published example."""

import csv
import ctypes
import random
import subprocess
from collections import Counter
from pathlib import Path

import pytest

HERE = Path(__file__).parent

# Each audit is named after its head and aim.  Its second wave is a third of the first.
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


def test_every_aim_matches_r(db):
    db.execute("CALL metacan.setup()")
    page = subprocess.check_output(["metacan-generate", "--works", "3000", "--shape", "cohort"])
    db.execute("SELECT metacan.ingest(%s::jsonb)", [page.decode()])
    with db.transaction():
        for head, aim in AUDITS:
            audit = f"{head} {aim}"
            budget = 90 if aim == "teachers" else 240
            db.execute("SELECT metacan.start_audit(%s, %s, %s::int, %s, seed => 7)",
                       [audit, head, budget, aim])
            db.execute("SELECT metacan.extend_audit(%s, %s::int)", [audit, budget // 3])
            code(db, audit)

    with db.cursor().copy(SAMPLES) as copy:
        printed = subprocess.check_output(["Rscript", HERE / "audit_results.R"],
                                          input=b"".join(copy))
    theirs = {tuple(row[:3]): row[3:] for row in csv.reader(printed.decode().splitlines())}
    ours = db.execute("""
        SELECT audit, concat(measure, label), coalesce(subgroup, ''), estimate, se
        FROM metacan.audit_progress, unnest('{NULL, has_abstract}'::text[]) AS group_by,
             metacan.audit_results(audit, group_by)""").fetchall()

    assert len(ours) == 3 * (11 + 11 + 1 + 15 + 1)
    for *key, estimate, se in ours:
        # R is not asked about a label that no verdict has.
        expected = tuple(map(float, theirs.get(tuple(key), (0, 0))))
        assert (estimate, se) == pytest.approx(expected, rel=1e-9, abs=1e-12), key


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
               'sts', 'precision', '{consensus, gemma_only, neither}', %s::bigint[], '{0, 0, 0}',
               true, %s::int[], %s::text[], %s::text[], %s::text[], %s::int[], %s::bigint[])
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
