"""No answer is lost between forms, files, tabs, devices and versions."""

import json
import random
import re
import subprocess
from pathlib import Path

import pytest
from browsers import wait_for
from lead import contents_of, rewrite

PROJECT = Path(__file__).parents[3]
VERDICTS = {"y": "yes", "n": "no", "x": "unresolved"}


def code(coder, keys):
    """Give the works that come up these verdicts, and return them by work."""
    given = {}
    for key in keys:
        given[coder.work()] = VERDICTS[key]
        coder.press(key)
    return given


def test_a_note_or_an_undo_on_another_device_withdraws_nothing(lead, coder, phone):
    lead.start()
    coder.open(lead.form())
    given = code(coder, "yy")
    assert lead.receive(coder.save()) == given

    phone.open(coder.form)
    phone.write_note("only a note")
    phone.press("ArrowRight", "n", "z")
    from_phone = phone.save()
    assert lead.receive(from_phone) == given

    coder.choose(from_phone)
    coder.press("ArrowLeft", "ArrowLeft")
    assert coder.text("#done") == "2 of 60 done" and coder.ask("#note", "e.value") == "only a note"


def test_an_undo_withdraws_its_verdict_whichever_file_comes_first(lead, coder):
    lead.start()
    coder.open(lead.form())
    first, _ = code(coder, "yn")
    older = coder.save()
    coder.press("z")
    assert lead.receive(coder.save()) == lead.receive(older) == {first: "yes"}
    assert coder.choose(older) == ["Opened. All its answers were here already."]
    assert coder.text("#done") == "1 of 60 done"


def test_a_file_has_the_verdicts_on_works_that_a_new_form_lacks(lead, coder):
    lead.start()
    coder.open(lead.form())
    given = code(coder, "yn" * 6)
    lead.assign(("ada", "ben"))
    coder.open(lead.form(path=coder.form))
    assert set(given) - {work["work_id"] for work in contents_of(coder.form)["works"]}
    assert coder.text("#unsaved") == "12 not yet in a file"
    assert lead.receive(coder.save()) == given


def test_a_form_that_starts_empty_opens_saved_files(lead, coder, phone):
    lead.start()
    coder.open(lead.form())
    given = code(coder, "yn")
    first = coder.save()
    given |= code(coder, "x")
    second = coder.save()

    # Firefox has a storage for each path, so there a new name is as good as a new device.
    renamed = coder if coder.browser.name == "firefox" else phone
    renamed.visit(lead.form())
    assert renamed.text("#done") == "0 of 60 done" and renamed.sees("#help-open")
    assert renamed.choose(first) == ["Opened. Works with new answers: 2."]
    assert renamed.drop(second) == ["Opened. Works with new answers: 1."]
    assert renamed.text("#counts") == "3 of 60 done" and renamed.work() not in given

    renamed.ask("#picker", "void (e.onclick = () => { e.title = 'asked'; return false })")
    renamed.click("#open")
    assert renamed.ask("#picker", "e.title") == "asked"
    renamed.reload()
    given |= code(renamed, "y")
    assert lead.receive(renamed.save()) == given


def test_a_wrong_file_is_named_and_changes_nothing(lead, coder, tmp_path):
    lead.start()
    coder.open(lead.form())
    coder.press("y")
    text = coder.save().read_text()
    saved = json.loads(text)
    sound = {**saved["events"][0], "id": "new", "work_id": coder.work()}

    def altered(**changes):
        return json.dumps({**saved, "events": [sound], **changes})

    damaged = [{"verdict": "maybe"}, {"id": ""}, {"note": "\0"}, {"note": "x" * 10001},
               {"decided_at": "soon"}, {"replaces": "all"}, {"work_id": 7}, {"verdict": None}]
    expected = {
        altered(identity="other"): "another audit",
        altered(coder="ben"): "the answers of ben",
        altered(is_adjudication=True): "a form of their own",
        altered(metacan_verdicts=3): "a later version",
        **dict.fromkeys(["", "null", "[]", text[:-20], coder.form.read_text(), altered(events=None),
                         *(altered(events=[sound, {**sound, **fault}]) for fault in damaged)],
                        "not a whole .json file"),
    }
    files = [tmp_path / f"{number}.json" for number in range(len(expected))]
    for file, content in zip(files, expected):
        file.write_text(content)
    for said, cause in zip(coder.choose(*files), expected.values(), strict=True):
        assert said.startswith("Not opened") and cause in said
    assert coder.text("#counts") == "1 of 60 done"

    # An editor on Windows adds a byte-order mark, and its own line ends.
    files[0].write_text(altered() + "\n", encoding="utf-8-sig", newline="\r\n")
    assert coder.choose(files[0]) == ["Opened. Works with new answers: 1."]


def released_form(form):
    """Turn a form into the page of version 1.1, as the project's history has it."""
    releases = (PROJECT / "src/tools/server/install-release").read_text()
    commit = re.findall(r"1\.1\) commit=(\w+)", releases)[0]
    sources = subprocess.run(["git", "-C", PROJECT, "archive", commit, "src/client/audit"],
                             capture_output=True)
    if sources.returncode != 0:
        pytest.skip("version 1.1 is not in this copy's git history")
    subprocess.run(["tar", "-C", form.parent, "-x"], input=sources.stdout, check=True)
    numbers = subprocess.check_output(["sh", "embed.sh", "form/page.html"], text=True,
                                      cwd=form.parent / "src/client/audit")
    contents = contents_of(form)
    form.write_text(bytes(map(int, re.findall(r"\d+", numbers))).decode().replace("@NONCE@", "n"))
    return rewrite(form, contents)


def test_what_version_1_1_saved_or_left_in_the_browser_counts_once(lead, coder, phone):
    lead.start()
    coder.open(released_form(lead.form()))
    coder.write_note("from 1.1")
    given = code(coder, "yn")
    old_file = coder.save()
    assert json.loads(old_file.read_text())["metacan_verdicts"] == 1
    given |= code(coder, "xy")

    phone.open(lead.form())
    assert phone.choose(old_file) == ["Opened. Works with new answers: 2."]

    lead.receive(old_file)
    coder.open(lead.form(path=coder.form))
    assert coder.text("#counts") == "4 of 60 done 2 not yet in a file"
    assert lead.receive(coder.save(), phone.save()) == given
    assert lead.history("verdict") == sorted(given.items())
    assert lead.history("note") == [(next(iter(given)), "from 1.1")]


def test_two_tabs_lose_nothing(lead, coder, other):
    lead.start()
    coder.open(lead.form())
    other.open(coder.form)
    given = code(other, "yn")
    noted = other.work()
    other.press("c", *"half")

    # The first tab hears of it, and stays on the work that its reader has before them.
    coder.bring_to_front()
    wait_for(lambda: coder.text("#counts") == "2 of 60 done 3 not yet in a file")
    assert coder.work() == next(iter(given)) and coder.text("#badge") == "Yes"
    coder.press("Enter")
    wait_for(lambda: coder.ask("#note", "e.value") == "half")
    given |= code(coder, "x")
    wait_for(lambda: other.text("#done") == "3 of 60 done")

    # What is cleared from the browser while a tab is open comes back from that tab.
    # Chromium tells a tab late, so a key of our own shows when this one has heard of the clearing.
    other.evaluate("localStorage.setItem('before', 'yes')")
    wait_for(lambda: coder.ask("html", "'before' in localStorage"))
    other.evaluate("localStorage.clear()")
    wait_for(lambda: coder.ask("html", "!('before' in localStorage) && localStorage.length > 4"))
    coder.reload()
    assert lead.receive(coder.save()) == given
    assert lead.history("note")[-1] == (noted, "half")
    wait_for(lambda: other.text("#unsaved") == "")


def test_not_yet_in_a_file_clears_only_for_a_file(lead, coder):
    lead.start()
    coder.open(lead.form())
    given = code(coder, "yn")
    coder.press("c", "a")
    assert coder.download(is_allowed=False) is None
    text = coder.ask("#save-text", "e.value")
    coder.press("Enter")
    assert coder.text("#status") == "Nothing new counts as saved yet."
    coder.reload()
    assert coder.text("#unsaved") == "3 not yet in a file"

    # The text that the dialog offers instead is the file.
    (lead.folder / "copied.txt").write_text(text)
    assert lead.receive(lead.folder / "copied.txt") == given
    coder.open(lead.form(path=coder.form))
    assert coder.text("#unsaved") == ""
    coder.press("z")
    assert coder.text("#unsaved") == "1 not yet in a file"
    coder.save()
    assert coder.text("#unsaved") == ""


def test_a_note_outlives_a_reload_in_the_middle_of_a_word(lead, coder):
    lead.start()
    coder.open(lead.form())
    coder.press("c", *"unfin")
    coder.reload()
    lead.receive(coder.save())
    assert lead.history("note") == [(coder.work(), "unfin")]


def test_a_browser_that_keeps_nothing_says_so(lead, coder):
    lead.start()
    coder.open(lead.form())
    given = code(coder, "y")
    assert not coder.sees("#no-storage")
    coder.evaluate("Storage.prototype.setItem = () => { throw new DOMException('full') }")
    given |= code(coder, "n")
    assert coder.sees("#no-storage")
    assert lead.receive(coder.save()) == given


def test_works_that_coders_could_not_judge_are_adjudicated(lead, coder):
    lead.start()
    coder.open(lead.form())
    coder.write_note("only a title")
    given = code(coder, "xn")
    lead.receive(coder.save())

    # One adjudicator only leaves a note, and its file comes after the other's ruling.
    forms = [lead.form(name, "--adjudicate") for name in ("cy", "di")]
    coder.open(forms[0])
    assert coder.text("#coder-verdicts") == "ada Cannot judge only a title"
    given |= code(coder, "y")
    assert coder.sees("#finish") and len(given) == 2
    ruling = coder.save()
    coder.open(forms[1])
    coder.write_note("ask cy")
    assert lead.receive(ruling) == lead.receive(coder.save()) == given


def test_the_form_and_the_database_agree_on_what_stands(lead, coder, tmp_path):
    """Random events, with tied and backward clocks, and ids that name nothing or go in circles."""
    lead.start()
    coder.open(lead.form())
    works = [work["work_id"] for work in contents_of(coder.form)["works"]]
    chance = random.Random(19)
    ids = ["a", "B", "c", "0", "_", "-", "Z9"]
    events = []
    for work in works:
        for name in chance.sample(ids, chance.randint(1, 6)):
            others = chance.sample([other for other in ids if other != name], chance.randint(1, 2))
            events.append({
                "id": name, "work_id": work,
                "decided_at": f"2026-01-0{chance.randint(1, 3)}T00:00:00.000Z",
                **chance.choice([{"withdraws": others[:1]}, {"note": name, "replaces": others}] + [
                    {"verdict": each, "replaces": others[1:]} for each in VERDICTS.values()])})
    file = tmp_path / "random.json"
    file.write_text(json.dumps({**json.loads(coder.save().read_text()), "events": events}))

    standing = lead.receive(file)
    names = {"yes": "Yes", "no": "No", "unresolved": "Cannot judge", None: ""}
    assert 30 < len(standing) < 60
    coder.choose(file)
    coder.press("l")
    shown = coder.ask("#listed-works", "[...e.querySelectorAll('strong')].map(v => v.textContent)")
    assert [name.strip() for name in shown] == [names[standing.get(work)] for work in works]
