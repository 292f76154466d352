"""A team codes an audit from forms on disk, and gets the estimates that R gives."""

import csv
import io
import random
import subprocess
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from lead import BENOIT, HOSTILE_TEXTS, INSTRUCTIONS, doi_of, hostile

SURVEY = Path(__file__).parents[1] / "audit_survey.R"
KEYS = {"en": {"yes": "y", "no": "n", "unresolved": "x"},
        "fr": {"yes": "o", "no": "n", "unresolved": "x"}}


def check_text_stays_text(coder, work):
    assert coder.text("#title") == hostile(work)
    assert coder.text("#source").startswith(hostile(work, 1))
    assert coder.text("#abstract") == hostile(work, 2)
    assert coder.text("#instructions") == INSTRUCTIONS
    doi = doi_of(work)[1]
    assert coder.sees("#doi") == bool(doi)
    link = urlsplit(coder.ask("#doi", "e.href"))
    assert link._replace(path=unquote(link.path)) == ("https", "doi.org", f"/{doi or ''}", "", "")


def code(coder, language, judge, limit=None):
    """Give each work that comes up its verdict, and return the works in order."""
    seen = []
    while len(seen) != limit and (work := coder.work()):
        assert work not in seen
        if len(seen) < 15:
            check_text_stays_text(coder, work)
        coder.press(KEYS[language][judge(work)])
        seen.append(work)
    return seen


def survey(lead, verdicts):
    """What R makes of these verdicts, of which the database contributes only the strata."""
    strata, sizes = lead.sample("stratum"), lead.sample("stratum_size")
    rows = io.StringIO()
    csv.writer(rows).writerows([("stratum", "stratum_size", "verdict"),
                                *((strata[work], sizes[work], verdicts[work]) for work in strata)])
    printed = subprocess.check_output(["Rscript", SURVEY], input=rows.getvalue(), text=True)
    return {measure: (float(estimate), float(se))
            for measure, estimate, se in map(str.split, printed.splitlines())}


def test_a_team_codes_adjudicates_and_extends_an_audit(lead, coder):
    lead.start("metaresearch", 80, ("ada", BENOIT), overlap=0.25)

    def truth(work):
        return "yes" if random.Random(work).random() < 0.3 else "no"

    # Ada presses the wrong key and undoes it, writes a note, and reloads half-way.
    coder.open(lead.form("ada"))
    first = coder.work()
    coder.press("x")
    assert coder.work() != first
    coder.press("z")
    assert coder.work() == first and coder.text("#done") == "0 of 50 done"
    coder.write_note(HOSTILE_TEXTS[1])
    coder.press(KEYS["en"][truth(first)], "Enter")
    adas = [first, *code(coder, "en", truth, limit=24)]
    place = coder.work()
    coder.reload()
    assert coder.work() == place and coder.text("#done") == "25 of 50 done"
    coder.press("z")
    assert coder.work() == adas[-1]
    coder.press("Shift+Z", "Enter")
    adas += code(coder, "en", truth)
    assert len(set(adas)) == 50 and coder.sees("#finish")
    from_ada = coder.save()

    # Benoît works in French in the same browser, and differs on four of the works that they share.
    disputed = []

    def benoits_verdict(work):
        if work not in adas or len(disputed) == 4:
            return truth(work)
        disputed.append(work)
        coder.write_note(hostile(work, 3))
        return "unresolved" if len(disputed) == 1 else "no" if truth(work) == "yes" else "yes"

    coder.open(lead.form(BENOIT, "--lang", "fr"))
    assert coder.text("#coder") == BENOIT and coder.text("#done") == "Fait\xa0: 0 sur 50"
    assert len(set(code(coder, "fr", benoits_verdict)) & set(adas)) == 20
    # Ada's file also has a note and two verdicts that she undid. Benoît's has four notes.
    reports = lead.run("import", from_ada, coder.save()).splitlines()
    assert reports[0].endswith("53 recorded, 2 undone; 0 left")
    assert reports[1].endswith("54 recorded; 0 left")
    assert ({work for work, status in lead.sample("status").items() if status != "coded"}
            == set(disputed))
    assert lead.history("note") == sorted(
        [(first, HOSTILE_TEXTS[1]), *((work, hostile(work, 3)) for work in disputed)])

    def ruling(work):
        said = coder.ask("#coder-verdicts", "[...e.children].map(line => line.textContent)")
        assert len(said) == 2
        assert any(line.startswith(f"ada {truth(work).title()}") for line in said)
        assert any(line.startswith(BENOIT) and line.endswith(hostile(work, 3)) for line in said)
        return truth(work)

    coder.open(lead.form("cy", "--adjudicate"))
    assert code(coder, "en", ruling) == disputed
    assert "4 recorded; 0 left" in lead.run("import", coder.save())

    # After a second wave, each new form opens at its first new work.
    lead.db.execute("SELECT metacan.extend_audit(%s, 40)", [lead.audit])
    files = []
    for name, language in (("ada", "en"), (BENOIT, "fr")):
        coder.open(lead.form(name, "--lang", language))
        assert len(code(coder, language, truth)) == 25
        files.append(coder.save())
    reports = lead.run("import", *files).splitlines()
    assert reports[0].endswith("25 recorded, 55 unchanged; 0 left")
    assert reports[1].endswith("25 recorded, 54 unchanged; 0 left")

    verdicts = {work: truth(work) for work in lead.sample("stratum")}
    assert len(verdicts) == 120 and lead.sample("verdict") == verdicts
    ours = {row[0]: row[1:] for row in lead.db.execute(
        "SELECT measure, estimate, se FROM metacan.audit_results(%s)", [lead.audit])}
    theirs = survey(lead, verdicts)
    assert len(theirs) >= 6
    for measure, figures in theirs.items():
        assert ours[measure] == pytest.approx(figures, rel=1e-9), measure
