"""The form records no verdict and no note that the coder did not mean."""

import pytest
from lead import contents_of


@pytest.fixture
def works(lead, coder):
    """The works of a new form, which the coder has open."""
    lead.start()
    coder.open(lead.form())
    return [work["work_id"] for work in contents_of(coder.form)["works"]]


@pytest.mark.parametrize("target", ["[data-verdict=no]", "#undo"])
def test_a_double_click_on_a_row_only_opens_its_work(lead, coder, works, target):
    coder.resize(360, 640)
    coder.press("y")
    box = coder.box(target)
    x, y = box["x"] + box["width"] / 2, box["y"] + 4
    coder.press("l")
    # The list is made to reach over that button, wherever the layout has put it.
    coder.ask("#list-dialog", "e.style.maxHeight = '98vh'")
    under = f"document.elementFromPoint({x}, {y})"
    place = coder.ask("html", f"{under}.closest('button').dataset.place")
    coder.click_at(x, y, times=2)
    assert coder.work() == works[int(place)]
    assert coder.ask(target, f"e.contains({under})")
    coder.press(" ")
    assert lead.receive(coder.save()) == {works[0]: "yes"}


def test_a_second_press_judges_no_unread_work(lead, coder, works):
    coder.type("n", "n")
    assert coder.text("#status") == "Work 1: No. The next press came too soon, and was ignored."
    # The wait begins again with each press, so drumming on a key gets nowhere either.
    coder.type(*"y" * 10)
    coder.click("[data-verdict=unresolved]", times=2)
    # The button must not keep the focus, or the space bar would press it instead of scrolling.
    coder.press(" ")
    coder.hold("n", repeats=3)
    coder.type("ArrowRight", "y")
    assert lead.receive(coder.save()) == dict(zip(works, ["no", "yes", "unresolved", "no"]))


def test_typing_on_after_enter_stays_in_the_note(lead, coder, works):
    coder.press("c")
    coder.type(*"a survey", "Enter", *"no")
    coder.press("Enter", "y", "Escape", "x")
    assert lead.receive(coder.save()) == {works[0]: "unresolved"}
    assert lead.history("note") == [(works[0], "a survey\nno\ny")]


def test_words_typed_outside_the_note_do_nothing(lead, coder, works):
    coder.press("c", "a", "Escape")
    coder.type(*"then only size or sex")
    assert coder.work() == works[0] and "Typing is ignored" in coder.text("#status")
    assert not coder.sees("dialog[open]")
    coder.press("Ctrl+a", "y")
    assert lead.receive(coder.save()) == {works[0]: "yes"}


def test_a_note_after_a_correction_is_on_the_corrected_work(lead, coder, works):
    coder.press("y", "y", "ArrowLeft", "ArrowLeft", "n")
    assert coder.text("#status") == "Work 1: “No” replaces “Yes”."
    coder.write_note("corrected")
    coder.press("Enter")
    assert coder.work() == works[2]

    # An undo and the right verdict are a correction too, however quick.
    coder.press("y")
    coder.type("z", "x")
    coder.write_note("undone")
    coder.press("x")
    assert coder.work() == works[3]
    assert lead.receive(coder.save()) == dict(zip(works, ["no", "yes", "unresolved"]))
    assert dict(lead.history("note")) == {works[0]: "corrected", works[2]: "undone"}


def test_undo_says_what_it_undid_and_can_be_redone(lead, coder, works):
    def after(*keys):
        coder.press(*keys)
        return coder.text("#status"), coder.text("#badge")

    coder.press("y", "x", "ArrowLeft", "ArrowLeft", "n")
    coder.reload()
    assert after("Ctrl+z") == ("Work 1: “No” undone, back to “Yes”.", "Yes")
    assert after("z") == ("Work 2: “Cannot judge” undone.", "")
    assert after("z", "z") == ("There is nothing to undo.", "")
    assert after("Ctrl+Shift+Z") == ("Work 1: “Yes” given again.", "Yes")
    assert after("Ctrl+y") == ("Work 2: “Cannot judge” given again.", "Cannot judge")
    assert after("Shift+Z") == ("Work 1: “No” given again.", "No")
    assert after("z") == ("Work 1: “No” undone, back to “Yes”.", "Yes")
    assert after("Enter", "n", "Shift+Z")[0] == "There is nothing to redo."

    # In the note, Ctrl+Z is the text's own.
    coder.press("c", "a", "Ctrl+z")
    assert coder.ask("#note", "e.value") == ""
    assert lead.receive(coder.save()) == dict(zip(works, ["yes", "unresolved", "no"]))


def test_a_pasted_note_is_kept_whole_or_refused_aloud(lead, coder, works):
    longest = "🙂é" * 5000
    coder.write_note(longest)
    assert coder.text("#note-fault") == ""
    coder.press("y")
    coder.write_note("See: ")
    coder.write_note(longest)
    assert coder.sees("#note-fault") and "10,005 characters" in coder.text("#note-fault")
    assert coder.ask("#note", "e.value") == "See: "
    lead.receive(coder.save())
    assert dict(lead.history("note")) == {works[0]: longest, works[1]: "See: "}


def test_the_keyboard_reaches_labels_the_list_and_the_other_language(lead, coder):
    lead.start("study_design", 200)
    labels = [label for (label,) in lead.db.execute(
        "SELECT label FROM metacan.labels WHERE head = 'study_design' ORDER BY ordinal")]
    coder.open(lead.form())

    given = {}
    for key, verdict in zip("1234567890abx", [*labels, "unresolved"], strict=True):
        given[coder.work()] = verdict
        coder.press(*(["r", key] if key in "25" else [key]))

    pending = coder.work()
    coder.press("l", "ArrowDown", "Enter")
    assert coder.work() == list(given)[4]
    given[coder.work()] = labels[0]
    coder.press("1", "Enter")
    assert coder.work() == pending

    english = coder.text("#question")
    for _ in range(12):
        if coder.ask("#language", "e === document.activeElement"):
            break
        coder.press("Shift+Tab")
    coder.press("Enter")
    coder.reload()
    assert coder.ask("html", "e.lang") == "fr" and coder.text("#question") != english

    coder.press("h")
    coder.click("#use-keys")
    coder.press("Escape", "1")
    assert lead.receive(coder.save()) == given
