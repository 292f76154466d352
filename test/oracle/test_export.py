"""Independent programs read what metacan-export writes: openpyxl, bibutils and Python's csv."""

import csv
import html
import io
import json
import os
import pty
import re
import struct
import subprocess
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import openpyxl
import pytest
from openpyxl.utils.escape import unescape

from manual import recipe, run_shell

DATA = Path(__file__).parents[1] / "data"
AWKWARD = [json.loads(line) for line in (DATA / "awkward_works.jsonl").open()]
GENERATE = ["metacan-generate", "--works=300", "--gaps", "--seed=26"]


@pytest.fixture(scope="module")
def store(module_db):
    module_db.execute("CALL metacan.setup()")
    subprocess.run(["metacan-load", "-d", module_db.info.dbname, "--quiet", "--no-refresh",
                    DATA / "works", DATA / "awkward_works.jsonl", "-"],
                   input=subprocess.check_output(GENERATE), check=True)
    module_db.execute("SET search_path = metacan")
    module_db.execute("SELECT save_cohort('all', ARRAY(SELECT work_id FROM works))")
    return module_db


def export(db, *arguments, **options):
    return subprocess.run(["metacan-export", "-d", db.info.dbname, *arguments],
                          **{"capture_output": True, "check": True, **options})


def rows_of(sheet):
    return [tuple(unescape(cell) if isinstance(cell, str) else cell for cell in row)
            for row in sheet.values]


def csv_rows(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline=""), strict=True))


def test_the_workbook_has_the_cohort_in_typed_cells(store, tmp_path):
    export(store, "--cohort=all", "-o", tmp_path / "all.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "all.xlsx")["Works"]
    header, *rows = rows_of(sheet)
    expected = store.execute("SELECT * FROM cohort_works WHERE cohort = 'all' ORDER BY work_id")

    assert list(header) == [column.name for column in expected.description[1:-1]]
    assert rows == [tuple(None if value == "" else value for value in row[1:-1])
                    for row in expected]
    types = {name: {cell.data_type for cell in column[1:] if cell.value is not None}
             for name, column in zip(header, sheet.columns)}
    assert types["title"] == types["authors"] == {"s"}
    assert types["year"] == types["conflict_score"] == {"n"}
    assert types["is_retracted"] == {"b"}
    assert {row[header.index("title")] for row in rows} >= {work["title"] for work in AWKWARD}
    with zipfile.ZipFile(tmp_path / "all.xlsx") as parts:
        assert b"<f>" not in parts.read("xl/worksheets/sheet1.xml")


def test_the_workbook_says_what_it_holds(store, tmp_path):
    export(store, "--cohort=all", "-o", tmp_path / "cohort.xlsx")
    book = openpyxl.load_workbook(tmp_path / "cohort.xlsx")
    assert rows_of(book["Methods"]) == store.execute(
        "VALUES (describe_cohort('all')), (describe_cohort('all', 'fr'))").fetchall()
    glossary = dict(rows_of(book["Columns"]))
    assert tuple(glossary) == rows_of(book["Works"])[0]
    assert all(glossary.values())

    export(store, "-o", tmp_path / "store.xlsx")
    (paragraph,), = rows_of(openpyxl.load_workbook(tmp_path / "store.xlsx")["Methods"])
    for words in ("synthetic", f"{305 + len(AWKWARD)} works", "metacan-v3-hybrid", "CC BY 4.0"):
        assert words in paragraph


@pytest.mark.parametrize("title, fits", [
    ("é" * 32767, True), ("é" * 32768, False), ("\U0001F600" * 16384, False),
    ("_x0041_" * 4000, False)], ids=["longest", "longer", "surrogates", "escapes"])
def test_a_cell_past_the_limit_is_shortened_visibly(db, tmp_path, title, fits):
    db.execute("CALL metacan.setup()")
    db.execute("SELECT metacan.ingest(%s::jsonb)", [json.dumps({"id": "W7", "title": title})])
    said = export(db, "--quiet", "-o", tmp_path / "long.xlsx").stderr.decode()
    cell = dict(zip(*rows_of(openpyxl.load_workbook(tmp_path / "long.xlsx")["Works"])))["title"]
    if fits:
        assert (cell, said) == (title, "")
        return
    start, mark = cell.split("…")
    assert title.startswith(start) and len(start) > 16000 and "shortened" in mark
    assert len(cell.encode("utf-16-le")) <= 2 * 32767
    assert '"title" of work W7 is too long' in said and "1 cell was shortened" in said


NAMES = {
    "Kim Example": "Example, Kim", "Marie-Ève J. Côté": "Côté, Marie-Ève J.",
    "Example, Kim": "Example, Kim", "J.-P. van der Meer": "van der Meer, J.-P.",
    "Van Sample": "Sample, Van", "Anne St. Made-Up": "St. Made-Up, Anne",
    "Sam Sample Jr.": "Sample, Sam, Jr.", "Sam Sample, III": "Sample, Sam, III",
    "Sample, Sam, Jr.": "Sample, Sam, Jr.", "Sample J. P.": "Sample, J. P.", "山田太郎": "山田太郎",
    " Kim  Example ": "Example, Kim", "Ren&eacute; Sample": "Sample, René",
    "The Made-Up Trials Group": "The Made-Up Trials Group,",
}


def test_ris_has_the_family_name_first(db):
    db.execute("CALL metacan.setup()")
    db.execute("SELECT metacan.ingest(%s::jsonb)", [json.dumps({"id": "W7", "authors": [*NAMES]})])
    ris = export(db, "--format=ris").stdout.decode()
    assert re.findall(r"AU  - (.*)\r", ris) == list(NAMES.values())


def test_ris_gives_each_type_its_own_container(db):
    expected = {"review": ("JOUR", "JF"), "book": ("BOOK", "T2"), "book-chapter": ("CHAP", "T2"),
                "preprint": ("UNPD", "PB"), "dissertation": ("THES", "PB"), "other": ("GEN", "T2")}
    db.execute("CALL metacan.setup()")
    db.execute("SELECT metacan.ingest(%s::jsonb)", [json.dumps(
        [{"id": f"W{n}", "type": name, "venue": "Venue"} for n, name in enumerate(expected)])])
    ris = export(db, "--format=ris").stdout.decode()
    assert re.findall(r"TY  - (\w+).*?(\w\w)  - Venue", ris, re.DOTALL) == [*expected.values()]


def test_a_cohorts_groups_are_in_its_workbook(store, tmp_path):
    store.execute("SELECT save_cohort('pair', '{W1, W2}', groups => '{early, late}')")
    export(store, "--cohort=pair", "-o", tmp_path / "pair.xlsx")
    rows = rows_of(openpyxl.load_workbook(tmp_path / "pair.xlsx")["Works"])
    assert [(row[0], row[-1]) for row in rows] == [
        ("work_id", "group_name"), ("W1", "early"), ("W2", "late")]


def test_ris_warns_of_more_than_covidence_takes(db, tmp_path):
    db.execute("CALL metacan.setup()")
    db.execute("""INSERT INTO metacan_store.works (work_id)
                  SELECT 'W' || n FROM generate_series(1, 15001) AS n""")
    assert b"15001 references, and Covidence" in export(db, "-o", tmp_path / "works.ris").stderr

    run_shell(recipe("sh", "15000"), db, tmp_path)
    parts = [part.read_bytes() for part in sorted(tmp_path.glob("part-*"))]
    assert [part.count(b"ER  - ") for part in parts] == [15000, 1]
    assert b"".join(parts) == (tmp_path / "works.ris").read_bytes()


def words_of(text):
    """bibutils changes the punctuation, and takes "and" for the end of a name."""
    return [word for word in re.findall(r"[A-Za-z0-9]+", text or "") if word != "and"]


def test_bibutils_reads_each_reference_and_no_forged_one(store):
    ris = export(store, "--format=ris").stdout
    mods = subprocess.run(["ris2xml", "-i", "utf8"], input=ris, capture_output=True,
                          check=True).stdout.decode("utf-8-sig")
    # bibutils passes on the characters that XML forbids.
    read = {work.get("ID"): work
            for work in ElementTree.fromstring(re.sub("[\ufffe\uffff]", "", mods))}
    stored = store.execute("""SELECT work_id, title, authors, year::text, venue, doi, abstract,
                                     keywords FROM works ORDER BY work_id""").fetchall()
    assert list(read) == [row[0] for row in stored]

    def found(work_id, path):
        return words_of(" ".join(node.text or "" for node in read[work_id].iterfind(path)))

    for work_id, title, authors, year, venue, doi, abstract, keywords in stored:
        assert found(work_id, "{*}titleInfo/*") == words_of(title)
        assert sorted(found(work_id, "{*}name/{*}namePart")) == sorted(words_of(
            html.unescape(authors or "")))
        assert found(work_id, "{*}originInfo/{*}dateIssued") == words_of(year)
        assert (found(work_id, ".//{*}relatedItem/{*}titleInfo/*")
                or found(work_id, ".//{*}publisher")) == words_of(venue)
        assert found(work_id, "{*}identifier[@type='doi']") == words_of(doi)
        assert found(work_id, "{*}abstract") == words_of(abstract)
        assert set(found(work_id, "{*}subject/{*}topic")) == set(words_of(keywords))

    # A reader that knows every kind of line break, or seeks tags in mid-line, finds one a line.
    for line in filter(None, ris.decode().splitlines()):
        assert [tag.start() for tag in re.finditer(r"[A-Z][A-Z0-9]  -", line)] == [0]


def test_the_csv_has_the_cells_of_the_sites(db):
    db.execute("CALL metacan.setup()")
    original = subprocess.check_output([*GENERATE, "--works=2000", "--shape=csv"])
    subprocess.run(["metacan-load", "-d", db.info.dbname, "--quiet", "--no-refresh", "-"],
                   input=original, check=True)

    def value(column, cell):
        if cell and (column.endswith(("_json", "_score")) or column.startswith("score_")):
            return json.loads(cell, parse_float=lambda digits: struct.pack("f", float(digits)),
                              parse_int=lambda digits: struct.pack("f", float(digits)))
        return sorted(cell.split(";")) if "categories" in column else cell

    def values(data):
        return {row["id"]: {column: value(column, cell) for column, cell in row.items()}
                for row in csv_rows(data)}

    exported, expected = values(export(db, "--format=csv").stdout), values(original)
    assert exported.keys() == expected.keys()
    for work_id, row in exported.items():
        assert row == expected[work_id]
    assert any(row["labels_json"] for row in exported.values())


def test_no_text_in_the_csv_begins_as_a_formula(store):
    rows = csv_rows(export(store, "--format=csv").stdout)
    assert not [cell for row in rows for cell in row.values() if re.match(r"\s*[-=+@]", cell)]
    assert {"' =1+1", "'=1", "line\nbreak\r\nand\rreturn"} <= {row["title"] for row in rows}


def test_a_terminal_shows_progress(store, tmp_path):
    terminal, device = pty.openpty()
    export(store, "-o", tmp_path / "all.csv", capture_output=False, stderr=device)
    assert re.search(rb"\[#+\] 100%.*works exported as csv", os.read(terminal, 4096), re.DOTALL)
    os.close(terminal)
    os.close(device)
