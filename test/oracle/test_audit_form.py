"""A team codes an audit in Chromium, from forms on disk, and gets the estimates that R gives."""

import csv
import io
import json
import random
import subprocess
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from coder import CONTROL, coder_at, wait_for

HERE = Path(__file__).parent
# The addresses are on this machine, where nothing listens.
HOSTILE_TEXTS = [
    "</script><script>document.title = 'run'; alert(1)</script>",
    "<img src='http://127.0.0.1:9/a' onerror='alert(2)'>",
    "<!--<script>",
    "<style>body { display: none }</style><link rel=stylesheet href=//127.0.0.1:9/b>",
    "\"'><meta http-equiv=refresh content='0; url=http://127.0.0.1:9/c'>",
    "@NONCE@ \"@CONTENTS@\" {number} $& ${alert(3)} \\u003c &lt; \u2028 \u202e é 🙂",
]
# Each DOI as it is stored, and what the resolver must be asked for.
DOIS = [
    ("10.5555/plain", "10.5555/plain"),
    ("javascript:alert(4)", None),
    ("//127.0.0.1:9/10.5555/x", None),
    ("10.5555/../../x?y=1#z", "10.5555/../../x?y=1#z"),
    ("10.5555/\"><img src=x>", "10.5555/\"><img src=x>"),
]
BENOIT = "Benoît <b>O'Neil</b>"
INSTRUCTIONS = "Read <i>all</i> of it.\n" + HOSTILE_TEXTS[0]
KEYS = {"en": {"yes": "y", "no": "n", "unresolved": "x"},
        "fr": {"yes": "o", "no": "n", "unresolved": "x"}}


def hostile(work, shift=0):
    return HOSTILE_TEXTS[(int(work[1:]) + shift) % len(HOSTILE_TEXTS)]


def doi_of(work):
    return DOIS[int(work[1:]) % len(DOIS)]


@pytest.fixture(scope="module")
def store(module_db):
    """2,000 synthetic works, all of whose text is hostile."""
    module_db.execute("CALL metacan.setup()")
    works = [json.loads(line) for line in
             subprocess.check_output(["metacan-generate", "--works", "2000"]).splitlines()]
    for work in works:
        name = work["id"]
        work.update(title=hostile(name), venue=hostile(name, 1), abstract=hostile(name, 2),
                    doi=doi_of(name)[0])
    module_db.execute("SELECT metacan.ingest(%s::jsonb)", [json.dumps(works)])
    return module_db


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with coder_at(tmp_path_factory.mktemp("browser")) as coder:
        yield coder


@pytest.fixture
def coder(browser, tmp_path):
    """Whatever a test does, the page asks for nothing but itself, and nothing else runs in it."""
    browser.page.events.clear()
    browser.resize(1280, 720)
    yield browser
    assert browser.requests() == {form.as_uri() for form in tmp_path.glob("*.html")}
    assert browser.mishaps() == []


@pytest.fixture
def lead(store, tmp_path):
    return Lead(store, tmp_path)


class Lead:
    def __init__(self, db, folder):
        self.db, self.folder = db, folder

    def run(self, *arguments):
        return subprocess.check_output(["metacan-audit", "-d", self.db.info.dbname, *arguments],
                                       text=True)

    def start(self, audit, head, budget, coders, overlap=0.0):
        self.db.execute(
            "SELECT metacan.start_audit(%s, %s, %s::int, seed => 7, instructions => %s)",
            [audit, head, budget, INSTRUCTIONS])
        self.db.execute("SELECT metacan.assign_audit(%s, %s::text[], %s::real)",
                        [audit, coders, overlap])

    def form(self, *arguments):
        path = self.folder / f"form-{len(list(self.folder.iterdir()))}.html"
        self.run("form", *arguments, "-o", path)
        return path

    def sample(self, audit, column):
        return dict(self.db.execute(
            f"SELECT work_id, {column} FROM metacan.audit_verdicts WHERE audit = %s", [audit]))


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


def survey(lead, audit, verdicts):
    """What R makes of these verdicts, of which the database contributes only the strata."""
    strata, sizes = lead.sample(audit, "stratum"), lead.sample(audit, "stratum_size")
    rows = io.StringIO()
    csv.writer(rows).writerows([("stratum", "stratum_size", "verdict"),
                                *((strata[work], sizes[work], verdicts[work]) for work in strata)])
    printed = subprocess.check_output(["Rscript", HERE / "audit_survey.R"], input=rows.getvalue(),
                                      text=True)
    return {measure: (float(estimate), float(se))
            for measure, estimate, se in map(str.split, printed.splitlines())}


def test_a_team_codes_adjudicates_and_extends_an_audit(lead, coder):
    lead.start("meta", "metaresearch", 80, ["ada", BENOIT], overlap=0.25)

    def truth(work):
        return "yes" if random.Random(work).random() < 0.3 else "no"

    # Ada presses the wrong key and undoes it, writes a note, and reloads half-way.
    coder.open(lead.form("meta", "--coder", "ada"))
    first = coder.work()
    coder.press("x")
    assert coder.work() != first
    coder.press("z")
    assert coder.work() == first and coder.text("#done") == "0 of 50 done"
    coder.write_note(HOSTILE_TEXTS[1])
    adas = code(coder, "en", truth, limit=25)
    place = coder.work()
    coder.reload()
    assert coder.work() == place and coder.text("#done") == "25 of 50 done"
    coder.press("z")
    assert coder.work() == adas.pop()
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

    coder.open(lead.form("meta", "--coder", BENOIT, "--lang", "fr"))
    assert coder.text("#coder") == BENOIT and coder.text("#done") == "Fait\xa0: 0 sur 50"
    assert len(set(code(coder, "fr", benoits_verdict)) & set(adas)) == 20
    assert lead.run("import", from_ada, coder.save()).count("50 recorded; 0 left") == 2
    assert ({work for work, status in lead.sample("meta", "status").items() if status != "coded"}
            == set(disputed))
    assert lead.db.execute(
        "SELECT work_id, note FROM metacan.audit_history WHERE coder = 'ada' AND note IS NOT NULL"
    ).fetchall() == [(first, HOSTILE_TEXTS[1])]

    def ruling(work):
        said = coder.ask("#coder-verdicts", "[...e.children].map(line => line.textContent)")
        assert len(said) == 2
        assert any(line.startswith(f"ada {truth(work).title()}") for line in said)
        assert any(line.startswith(BENOIT) and line.endswith(hostile(work, 3)) for line in said)
        return truth(work)

    coder.open(lead.form("meta", "--adjudicate", "--coder", "cy"))
    assert code(coder, "en", ruling) == disputed
    assert "4 recorded; 0 left" in lead.run("import", coder.save())

    # After a second wave, each new form opens at its first new work.
    lead.db.execute("SELECT metacan.extend_audit('meta', 40)")
    files = []
    for name, language in (("ada", "en"), (BENOIT, "fr")):
        coder.open(lead.form("meta", "--coder", name, "--lang", language))
        assert len(code(coder, language, truth)) == 25
        files.append(coder.save())
    assert lead.run("import", *files).count("25 recorded, 50 unchanged; 0 left") == 2

    verdicts = {work: truth(work) for work in lead.sample("meta", "stratum")}
    assert len(verdicts) == 120 and lead.sample("meta", "verdict") == verdicts
    ours = {row[0]: row[1:] for row in
            lead.db.execute("SELECT measure, estimate, se FROM metacan.audit_results('meta')")}
    theirs = survey(lead, "meta", verdicts)
    assert len(theirs) >= 6
    for measure, figures in theirs.items():
        assert ours[measure] == pytest.approx(figures, rel=1e-9), measure


def test_the_keyboard_reaches_labels_the_list_and_the_other_language(lead, coder):
    lead.start("design", "study_design", 200, ["ada"])
    labels = [label for (label,) in lead.db.execute(
        "SELECT label FROM metacan.labels WHERE head = 'study_design' ORDER BY ordinal")]
    coder.open(lead.form("design", "--coder", "ada"))

    given = {}
    for key, verdict in zip("1234567890abx", [*labels, "unresolved"], strict=True):
        given[coder.work()] = verdict
        coder.press(*(["r", key] if key in "25" else [key]))

    # Neither a key that is held down, nor a browser's own shortcut, nor a note gives a verdict.
    pending = coder.work()
    coder.press("1", autoRepeat=True)
    coder.press("a", modifiers=CONTROL)
    coder.press("c", "1", "x", "Escape")
    assert coder.work() == pending and coder.ask("#note", "e.value") == "1x"

    coder.press("l", "ArrowDown", "Enter")
    assert coder.work() == list(given)[4]
    given[coder.work()] = labels[0]
    coder.press("1")
    assert coder.work() == pending

    english = coder.text("#question")
    for _ in range(40):
        if coder.ask("#language", "e === document.activeElement"):
            break
        coder.press("Tab")
    coder.press("Enter")
    coder.reload()
    assert coder.ask("html", "e.lang") == "fr" and coder.text("#question") != english

    lead.run("import", coder.save())
    recorded = lead.sample("design", "verdict")
    assert {work: label for work, label in recorded.items() if label} == given


def test_an_undo_withdraws_an_imported_verdict(lead, coder):
    lead.start("undone", "metaresearch", 60, ["ada"])
    form = lead.form("undone", "--coder", "ada")
    coder.open(form)
    coder.press("y", "n")
    assert "2 recorded" in lead.run("import", coder.save())

    coder.load("Page.navigate", url="about:blank")
    coder.open(form)
    coder.press("z")
    assert "0 recorded, 1 undone, 1 unchanged" in lead.run("import", coder.save())
    assert [verdict for verdict in lead.sample("undone", "verdict").values() if verdict] == ["yes"]


@pytest.mark.parametrize("language", ["en", "fr"])
def test_a_phone_shows_the_answers_and_nothing_sticks_out(lead, coder, language):
    lead.start(f"phone {language}", "metaresearch", 60, [BENOIT])
    coder.resize(320, 568)
    coder.open(lead.form(f"phone {language}", "--coder", BENOIT, "--lang", language))
    for done in range(1, 7):
        assert coder.ask("html", "e.scrollWidth") == 320
        assert coder.ask("#choices", "e.getBoundingClientRect().bottom") <= 568
        # The second tap of a double tap must not judge a work that nobody has read.
        coder.click("[data-verdict=no]", times=2)
        assert coder.ask("#progress", "e.value") == pytest.approx(done / 60)


def test_a_browser_that_keeps_nothing_says_so(lead, coder):
    lead.start("full", "metaresearch", 60, ["ada"])
    coder.open(lead.form("full", "--coder", "ada"))
    coder.press("y")
    assert not coder.sees("#no-storage")
    coder.page.evaluate("Storage.prototype.setItem = () => { throw new DOMException('full') }")
    coder.press("n")
    wait_for(lambda: coder.sees("#no-storage"))
    assert "2 recorded" in lead.run("import", coder.save())
