"""openpyxl reads and fills what "metacan-audit sheet" writes, and LibreOffice saves it as CSV."""

import csv
import json
import subprocess
import zipfile
from pathlib import Path

import openpyxl
import pytest

AUDIT_STORE = (Path(__file__).parents[1] / "data" / "audit_store.sql").read_text()
TITLES = {
    "W50": ("=1+1", "=1+1"),
    "W100": ("10<sup>3</sup> <i>E. coli</i> &amp;amp; p<0.05", "10^3 E. coli & p<0.05"),
    "W150": ('"Quoted"; a,b\nc', '"Quoted"; a,b\nc'),
    "W200": ("<mml:math><mml:msup><mml:mrow><mml:mn>1</mml:mn><mml:mspace/><mml:mn>0</mml:mn>"
             "</mml:mrow><mml:mn>3</mml:mn></mml:msup></mml:math> and"
             " <mfrac><mn>1</mn><msqrt><mn>2</mn></msqrt></mfrac>", "10^3 and (1)/(√(2))"),
    "W250": ("<msup>" * 300 + "x" + "</msup>" * 301, "x" + "^" * 99),
}
ABSTRACT = "<jats:title>Aim</jats:title><jats:p>Étudier.</jats:p>"
NOTE = '=déjà; "vu",\n1/2'


@pytest.fixture(scope="module")
def store(module_db):
    subprocess.run(["psql", "-Xq", "-v", "ON_ERROR_STOP=1", "-d", module_db.info.dbname],
                   input=AUDIT_STORE.replace("CREATE ROLE regress_auditor;", "")
                   .replace("'regress_auditor'", ""), text=True, check=True)
    works = [{"id": work, "title": title, "abstract": ABSTRACT}
             for work, (title, _) in TITLES.items()]
    module_db.execute("SELECT metacan.ingest(%s::jsonb)", [json.dumps(works)])
    module_db.execute("SELECT metacan.draw_audit('meta', 'metaresearch', 8, 730915244861)")
    return module_db


def audit(db, *arguments):
    return subprocess.run(["metacan-audit", "-d", db.info.dbname, *arguments],
                          capture_output=True, text=True, check=True).stdout


def write_sheet(db, path, *arguments):
    audit(db, "sheet", *arguments, "-o", path)
    return openpyxl.load_workbook(path)


def works_of(book):
    """The rows of the first tab, as cells by their heading."""
    _, header, *rows = book.worksheets[0].iter_rows()
    return [dict(zip((cell.value for cell in header), row)) for row in rows]


def choices_of(book):
    (drop_down,) = book.worksheets[0].data_validations.dataValidation
    tab, cells = drop_down.formula1.split("!")
    choices = book[tab.strip("'")][cells.replace("$", "")]
    return str(drop_down.sqref), [cell.value for (cell,) in choices]


def guide_of(book):
    return "\n".join(text or "" for (text,) in book["Guide"].values)


def test_a_sheet_has_the_queue_and_nothing_else(store, tmp_path):
    book = write_sheet(store, tmp_path / "ada.xlsx", "meta", "--coder", "ada")
    works = works_of(book)
    queue = store.execute("SELECT work_id FROM metacan.audit_queue WHERE audit = 'meta'"
                          " ORDER BY queue_position")
    question, definition = store.execute("SELECT question_en, definition_en FROM metacan.labels"
                                         " WHERE head = 'metaresearch'").fetchone()

    assert [(work["OpenAlex"].value,) for work in works] == queue.fetchall()
    assert book.worksheets[0]["A1"].value.startswith(question)
    assert definition in guide_of(book)
    assert choices_of(book) == ("E3:E26", ["Yes", "No", "Cannot judge"])
    assert works[0]["Verdict"].coordinate == "E3"
    with zipfile.ZipFile(tmp_path / "ada.xlsx") as parts:
        everything = b"".join(parts.read(name) for name in parts.namelist()).lower()
    for secret in (b"730915244861", b"consensus", b"candidate", b"neither", b"codex", b"gemma"):
        assert secret not in everything


def test_titles_are_text_without_markup(store, tmp_path):
    book = write_sheet(store, tmp_path / "ada.xlsx", "meta", "--coder", "ada")
    works = {work["OpenAlex"].value: work for work in works_of(book)}

    for work, (_, shown) in TITLES.items():
        assert (works[work]["Title"].value, works[work]["Title"].data_type) == (shown, "s")
    assert works["W50"]["Abstract"].value == "Aim Étudier. "
    assert book.worksheets[0].row_dimensions[works["W50"]["Title"].row].height >= 30


def test_a_french_sheet_offers_each_label(store, tmp_path):
    store.execute("SELECT metacan.start_audit('design', 'study_design', 200,"
                  " instructions => '=Lisez.')")
    book = write_sheet(store, tmp_path / "ada.xlsx", "design", "--coder", "ada", "--lang", "fr")
    labels = store.execute("SELECT name_fr, definition_fr FROM metacan.labels"
                           " WHERE head = 'study_design' ORDER BY ordinal").fetchall()

    assert choices_of(book)[1] == [name for name, _ in labels] + ["Impossible de juger"]
    for line in ("=Lisez.", *(f"{name} — {definition}" for name, definition in labels)):
        assert f"\n{line}\n" in guide_of(book)


def test_chosen_labels_are_a_plain_question_without_groups(store, tmp_path):
    store.execute("SELECT metacan.save_cohort('halves', array_agg(work_id), groups => array_agg("
                  "CASE WHEN year < 2013 THEN 'Okapi' ELSE 'Zebra' END)) FROM metacan.works")
    store.execute("SELECT metacan.start_audit('trials', 'study_design=randomized_trial or"
                  " study_design=meta_analysis', 60, cohort => 'halves')")
    book = write_sheet(store, tmp_path / "ada.xlsx", "trials", "--coder", "ada")
    yes, no = guide_of(book).split("Answer “No”")

    assert yes.startswith("Is this work’s study design “Randomized trial” or “Meta-analysis”?\n")
    assert (yes.count(" — "), no.count(" — ")) == (2, 10)
    assert choices_of(book)[1] == ["Yes", "No", "Cannot judge"]
    everything = str([list(tab.values) for tab in book])
    assert "Okapi" not in everything and "Zebra" not in everything


def test_a_sort_of_only_the_columns_in_view_is_refused(store, tmp_path):
    book = write_sheet(store, tmp_path / "ada.xlsx", "meta", "--coder", "sorter")
    works_of(book)[0]["Verdict"].value = "Yes"
    _, header, *rows = book.worksheets[0].values
    start, end = header.index("Title"), header.index("Note") + 1
    with (tmp_path / "sorted.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *(row[:start] + other[start:end] + row[end:]
                                              for row, other in zip(rows, reversed(rows)))])

    with pytest.raises(subprocess.CalledProcessError) as refusal:
        audit(store, "import", tmp_path / "sorted.csv")
    assert "sorted or moved without the others" in refusal.value.stderr


# LibreOffice's options are the separator, the quote and the character set.
@pytest.mark.parametrize("language, options, encoding", [
    ("en", "44,34,76", []),
    ("fr", "59,34,1", ["--encoding", "WINDOWS-1252"]),
])
def test_a_sheet_comes_back_through_libreoffice(store, tmp_path, language, options, encoding):
    coder = f"Zoé {language}"
    book = write_sheet(store, tmp_path / "sent.xlsx", "meta", "--coder", coder, "--lang", language)
    works = works_of(book)
    for work, choice in zip(works, choices_of(book)[1] * 7):
        work["Verdict"].value = choice
    works[1]["Note"].value = NOTE
    works[1]["Note"].data_type = "s"
    book.worksheets[0].row_dimensions[works[2]["Note"].row].hidden = True
    book.save(tmp_path / "coded.xlsx")

    subprocess.run(["soffice", f"-env:UserInstallation={(tmp_path.parent / 'office').as_uri()}",
                    "--headless", "--convert-to", f"csv:Text - txt - csv (StarCalc):{options}",
                    "--outdir", tmp_path, tmp_path / "coded.xlsx"], capture_output=True, check=True)
    printed = audit(store, "import", *encoding, tmp_path / "coded.csv")
    assert printed.endswith(": 22 recorded; 3 left\n")

    expected = {(work["OpenAlex"].value, verdict, None)
                for work, verdict in zip(works, ["yes", "no", "unresolved"] * 7)}
    history = store.execute("SELECT work_id, verdict, note FROM metacan.audit_history"
                            " WHERE coder = %s", [coder])
    assert set(history) == expected | {(works[1]["OpenAlex"].value, None, NOTE)}
