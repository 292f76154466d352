"""The form shows a work as it was published, beside the question, on any screen."""

import pytest
from lead import BENOIT, contents_of, rewrite

TRIALS = "study_design=randomized_trial or study_design=nonrandomized_trial"
MML = '<mml:math xmlns:mml="http://www.w3.org/1998/Math/MathML" altimg="si1.gif">{}</mml:math>'


def formula(inside):
    return f'<span class="formula"><math>{inside}</math></span>'


# What a record has, and the HTML that the page must make of it.
SHOWN = [
    ("<i>E. coli</i>, CO<sub>2</sub>, <SUP>14</SUP>C",
     "<i>E. coli</i>, CO<sub>2</sub>, <sup>14</sup>C"),
    ("<jats:p><jats:italic toggle='yes'>in situ</jats:italic></jats:p>",
     '<span class="paragraph"><i>in situ</i></span>'),
    ("<scp>Dna</scp><br>H<inf>2</inf><br />",
     '<span class="small-caps">Dna</span><br>H<sub>2</sub><br>'),
    ("Qu&eacute;bec &#8211; &#x3B2; &Alpha; &#146; R&amp;D", "Québec – β Α ’ R&amp;D"),
    ("&lt;i&gt;Salmo&lt;/i&gt; p &amp;lt; 0.05", "<i>Salmo</i> p &lt; 0.05"),
    (MML.format("<mml:msub> <mml:mi>T</mml:mi> <mml:mi>c</mml:mi> </mml:msub>"
                "<mml:mo>&lt;</mml:mo>"),
     formula("<msub><mi>T</mi><mi>c</mi></msub><mo>&lt;</mo>")),
    ('<math><mfenced open="[" close=")"><mn>0</mn>'
     '<mi mathvariant="double-struck">R</mi></mfenced></math>',
     formula("<mrow><mo>[</mo><mn>0</mn><mo>,</mo><mi>ℝ</mi><mo>)</mo></mrow>")),
    ('<m:msqrt>2<m:mi mathvariant="normal">s</m:mi></m:msqrt>',
     formula('<msqrt><mtext>2</mtext><mi mathvariant="normal">s</mi></msqrt>')),
    ('<i onclick="alert(1)" style="background: url(//127.0.0.1:9/)" id="note">x</i>', "<i>x</i>"),
    ('<math href="javascript:alert(2)"><mi xlink:href="//127.0.0.1:9/" width="99em">x</mi></math>',
     formula("<mi>x</mi>")),
    ("<math><mtext><mglyph src='//127.0.0.1:9/'/></mtext></math>",
     formula("<mtext>&lt;mglyph src='//127.0.0.1:9/'/&gt;</mtext>")),
    ("&lt;img src=x onerror=alert(3)&gt;", "&lt;img src=x onerror=alert(3)&gt;"),
    ("<i>a <b>b</i> c</b>", "<i>a &lt;b&gt;b</i> c&lt;/b&gt;"),
]
STAYS_TEXT = [
    "if a<b and c>d then 0.01<p>0.05", "AT&T; &notanentity; ?a=1&copy=2", "<i>never closed",
    "the <a href='javascript:alert(4)'>tag</a> <svg onload=alert(5)></svg> <iframe src=x></iframe>",
    "<constructor>x</constructor> <__proto__/>", "<i a='" * 20000,
]


def form_with(lead, texts, *options):
    """A form whose works have these texts as their title, venue and abstract."""
    form = lead.form(BENOIT, *options)
    contents = contents_of(form)
    for work, (title, abstract) in zip(contents["works"], texts):
        work.update(title=title, venue=title, year=None, abstract=abstract)
    return rewrite(form, contents)


def test_listed_markup_is_shown_and_all_else_is_text(lead, coder):
    lead.start(coders=(BENOIT,))
    records = [record for record, _ in SHOWN] + STAYS_TEXT + ["<b>" * 5000 + "</b>" * 5000]
    coder.open(form_with(lead, [(record[:300], record) for record in records]))

    for _, html in SHOWN:
        assert coder.ask("#work", "['title', 'source', 'abstract'].map("
                                  "id => document.getElementById(id).innerHTML)") == [html] * 3
        coder.press("ArrowRight")
    for record in STAYS_TEXT:
        assert coder.ask("#abstract", "[e.textContent, e.childElementCount]") == [record, 0]
        coder.press("ArrowRight")
    assert coder.ask("#abstract", "e.querySelectorAll('b').length") == 100

    coder.press("l")
    assert coder.text("#listed-works i") == "E. coli"
    # The browser lays the formula out, and does not merely list its letters.
    base, subscript = coder.box("#listed-works msub > mi"), coder.box("#listed-works mi + mi")
    assert subscript["bottom"] > base["bottom"] and subscript["left"] > base["left"]


LONG_TITLE = "Les désoxyribonucléoprotéines " + "anticonstitutionnellement" * 3
LONG_ABSTRACT = ("Une phrase qui ne finit pas. " * 300 + "https://example.org/" + "x" * 200
                 + MML.format("<mml:mi>x</mml:mi><mml:mo>+</mml:mo>" * 80))

# Those of the elements that are off the screen, or covered, or cut off by what they are in.
OUT_OF_VIEW = """[...e.querySelectorAll('%s')].filter((each) => {
    const {left, right, top, bottom} = each.getBoundingClientRect();
    return [top + 3, bottom - 3].some(
        (y) => !each.contains(document.elementFromPoint((left + right) / 2, y)));
}).map((each) => each.textContent)"""

# The elements that stick out of the screen, or whose content sticks out of them. A formula scrolls.
OVERFLOWING = """[...e.querySelectorAll('body *')].filter((each) => {
    const {left, right, width} = each.getBoundingClientRect();
    return width > 1 && !each.closest('.formula') && (left < 0 || right > e.clientWidth + 1
        || (each.clientWidth > 0 && each.scrollWidth > each.clientWidth + 1));
}).map((each) => each.id || each.outerHTML.slice(0, 80))"""


@pytest.mark.parametrize("head", ["metaresearch", "study_design",
                                  pytest.param(TRIALS, id="trials")])
def test_the_question_stays_in_view_and_nothing_overflows(lead, coder, head):
    lead.start(head, 200, (BENOIT,))
    coder.open(form_with(lead, [(LONG_TITLE, LONG_ABSTRACT)] * 2, "--lang", "fr"))
    coder.press("x")

    for width, height in [(320, 568), (360, 640), (740, 360), (1280, 640), (1440, 900)]:
        coder.resize(width, height)
        for size in ("100%", "200%"):
            coder.ask("html", f"e.style.fontSize = '{size}'")
            # Thirteen answers fit only where there is room, and otherwise scroll.
            all_fit = head != "study_design" or (size == "100%" and width not in (320, 740))
            answers = "#choices button" if all_fit else "#choices button:first-child"
            for share in (0, 0.5, 1):
                coder.ask("html", f"e.scrollTop = e.scrollHeight * {share}")
                # On a phone that is on its side, the panel comes into view as the header leaves.
                if share or height > 360:
                    hidden = coder.ask("html", OUT_OF_VIEW % f"#question, {answers}, #undo")
                    assert hidden == [], (width, size, share)
            assert coder.ask("html", OVERFLOWING) == [], (width, size)


def test_no_dialog_overflows_in_large_french(lead, coder):
    lead.start(TRIALS, 60, (BENOIT,))
    coder.resize(320, 568)
    coder.open(form_with(lead, [(LONG_TITLE, "")], "--lang", "fr"))
    coder.ask("html", "e.style.fontSize = '200%'")
    coder.press("x")
    for show in (lambda: coder.press("h"), lambda: coder.press("l"), coder.download):
        show()
        assert coder.sees("dialog[open]") and coder.ask("html", OVERFLOWING) == []
        coder.press("Escape")


def test_chosen_labels_are_a_yes_or_no_question_that_shows_no_group(lead, coder):
    lead.db.execute("SELECT metacan.save_cohort(%s, array_agg(work_id), groups => array_agg("
                    "CASE WHEN year < 2012 THEN 'Pleistocene' ELSE 'Holocene' END))"
                    " FROM metacan.works", [lead.audit])
    lead.start(TRIALS, 120, cohort=lead.audit)
    coder.open(lead.form())
    assert "ocene" not in coder.form.read_text()

    for language, answers in (("en", ["Yes", "No", "Cannot judge"]),
                              ("fr", ["Oui", "Non", "Impossible de juger"])):
        labels = lead.db.execute(
            f"SELECT label LIKE '%randomized_trial', name_{language}, definition_{language}"
            " FROM metacan.labels WHERE head = 'study_design'").fetchall()
        question, shown = coder.text("#question"), coder.ask("#definition", "e.innerText")
        assert "=" not in question and "_" not in question
        for is_chosen, name, definition in labels:
            assert (definition in shown) == is_chosen
            assert definition in coder.text("#definition")
            assert not is_chosen or name.lower() in question.lower()
        assert coder.ask("#choices", "[...e.children].map(b => b.innerText.trim())") == answers
        coder.click("#language")

    # A phone has the definitions behind a button.
    coder.resize(360, 640)
    coder.click("#definitions")
    assert coder.sees("#definition")
    work = coder.work()
    coder.click("[data-verdict=yes]")
    assert lead.receive(coder.save()) == {work: "yes"}


def test_without_scripts_the_page_says_to_ask_for_the_sheet(lead, coder):
    lead.start()
    form = lead.form()
    # A script of an unknown type is not run, as none is in a preview.
    form.write_text(form.read_text().replace('<script type="module"', '<script type="off"'))
    coder.visit(form)
    shown = coder.ask("body", "e.innerText")
    assert "ask your lead for the sheet" in shown and "demandez la feuille de calcul" in shown
    assert not coder.sees("#running")
