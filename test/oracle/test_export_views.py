"""pandas, R and LibreOffice read the right values from what metacan-export --view writes."""

import csv
import datetime
import json
import subprocess
from xml.etree import ElementTree

import openpyxl
import pandas as pd
import pytest

import readers

OWN_VIEW = """
CREATE VIEW public."Mes années" AS
SELECT *, n > 1 AS is_later, date '2026-04-02' + n AS day, ARRAY[n, 2] AS list,
       timestamp '2026-04-03 12:30:15' AS moment, jsonb_build_object('n', n) AS "a ""b"", c"
FROM (VALUES (1, 'Québec', 0.125, -1.5e-9::float8), (2, 'a "b", c', NULL, 2),
             (3, E'two\\nlines', 1 / 3.0, NULL)) AS v (n, name, share, tiny)"""

# Each view, the rows that its export must have, and the options that choose them.
VIEWS = {
    "cohort_works": ("metacan.cohort_works WHERE cohort = 'some'", ["--cohort=some"]),
    "audit_verdicts": ("metacan.audit_verdicts WHERE audit = 'first'", ["--audit=first"]),
    "audit_results": ("metacan.audit_results('first')", ["--audit=first"]),
    "Mes années": ('"Mes années"', []),
}

R_SCRIPT = """
for (file in commandArgs(TRUE)) {
    rows <- if (endsWith(file, ".csv")) readr::read_csv(file, show_col_types = FALSE)
            else readxl::read_xlsx(file)
    jsonlite::write_json(list(names(rows), rows), paste0(file, ".json"), dataframe = "values",
                         digits = I(17), na = "null", POSIXt = "ISO8601")
}"""


@pytest.fixture(scope="module")
def store(module_db):
    readers.load(module_db, "--works=400", "--gaps", "--seed=22")
    module_db.execute("""
        SELECT metacan.save_cohort('some', ARRAY(SELECT work_id FROM metacan.works LIMIT 40)),
               metacan.save_cohort('other', ARRAY(SELECT work_id FROM metacan.works OFFSET 390));
        SELECT FROM metacan.draw_audit('first', 'about_ca_topic', 6, 1);
        SELECT FROM metacan.draw_audit('second', 'about_ca_topic', 3, 2);
        SELECT metacan.record_verdict(audit, work_id,
                                      CASE WHEN year % 2 = 0 THEN 'yes' ELSE 'no' END)
        FROM metacan.audit_verdicts WHERE audit = 'first'""")
    module_db.execute(OWN_VIEW)
    module_db.execute('GRANT SELECT ON "Mes années" TO PUBLIC')
    return module_db


@pytest.fixture(scope="module")
def folder(store, tmp_path_factory):
    """Each view as a reader exports it, and as R and LibreOffice write it again."""
    made = tmp_path_factory.mktemp("views")
    with readers.connect_as_reader(store) as reader:
        reader.execute("ALTER ROLE CURRENT_USER SET DateStyle = 'SQL, DMY'")
        for view, (_, options) in VIEWS.items():
            for ending in ("csv", "xlsx"):
                subprocess.run(["metacan-export", "-qd", store.info.dbname, "-U", reader.info.user,
                                "--view", view, *options, "-o", made / f"{view}.{ending}"],
                               check=True)
    files = sorted(made.iterdir())
    subprocess.run(["env", "LC_ALL=C.UTF-8", "Rscript", "-e", R_SCRIPT, *files], check=True,
                   capture_output=True)
    for ending, options in [("xlsx", []), ("csv", ["--infilter=CSV:44,34,76"])]:
        subprocess.run(["soffice", f"-env:UserInstallation={made.as_uri()}/profile", "--headless",
                        *options, "--convert-to", "fods", "--outdir", made / ending,
                        *made.glob(f"*.{ending}")], check=True, capture_output=True)
    return made


def read_with_pandas(path):
    # Debian's pandas wants a newer openpyxl than Debian has, so that reads the workbook for it.
    if path.suffix == ".csv":
        table = pd.read_csv(path, float_precision="round_trip")
    else:
        header, *rows = openpyxl.load_workbook(path)["Rows"].values
        table = pd.DataFrame(rows, columns=header)
    return list(table.columns), table.astype(object).where(table.notna(), None).values.tolist()


def read_with_r(path):
    return json.loads(path.with_name(path.name + ".json").read_text("utf-8"))


def read_with_libreoffice(path):
    def value_of(cell):
        given = {name.split("}")[1]: value for name, value in cell.items()}
        assert given.get("formula") in (None, "of:=TRUE()", "of:=FALSE()")
        text = "\n".join("".join(line.itertext()) for line in cell.iterfind("{*}p"))
        if text.lower() in ("true", "false"):
            return text.lower() == "true"
        return float(given["value"]) if "value" in given else given.get("date-value", text or None)

    def repeats(element, what):
        return next((int(value) for name, value in element.items() if name.endswith(what)), 1)

    saved = ElementTree.parse(path.parent / path.suffix[1:] / f"{path.stem}.fods")
    header, *rows = [[value for cell in row
                      for value in [value_of(cell)] * repeats(cell, "columns-repeated")]
                     for row in saved.find(".//{*}table").iterfind(".//{*}table-row")]
    header = [name for name in header if name is not None]
    return header, [row[:len(header)] for row in rows if any(row)]


def is_same(read, stored):
    if isinstance(stored, datetime.date):
        return pd.Timestamp(read).tz_localize(None) == pd.Timestamp(stored)
    if isinstance(stored, float):
        return read == pytest.approx(stored, rel=1e-14)
    if stored == "":
        return read in ("", None)
    return read == stored and isinstance(read, bool) == isinstance(stored, bool)


@pytest.mark.parametrize("read", [read_with_pandas, read_with_r, read_with_libreoffice])
@pytest.mark.parametrize("ending", ["csv", "xlsx"])
@pytest.mark.parametrize("view", VIEWS)
def test_a_program_reads_the_views_values(store, folder, view, ending, read):
    described = store.execute(f"SELECT * FROM {VIEWS[view][0]} LIMIT 0").description
    casts = {"share": "::float8", "list": "::text", 'a "b", c': "::text"}
    expected = store.execute("SELECT {} FROM {}".format(", ".join(
        '"{}"{}'.format(column.name.replace('"', '""'), casts.get(column.name, ""))
        for column in described), VIEWS[view][0])).fetchall()

    header, rows = read(folder / f"{view}.{ending}")
    assert header == [column.name for column in described]
    assert len(rows) == len(expected) > 2
    assert [(name, value, stored) for row, stored_row in zip(rows, expected)
            for name, value, stored in zip(header, row, stored_row)
            if not is_same(value, stored)] == []


def test_what_a_spreadsheet_lacks_becomes_text(db, tmp_path):
    db.execute("""CREATE VIEW odd AS SELECT 9007199254740993 AS "=big", 'NaN'::real, '=1+1' AS f,
        '-Infinity'::float8, 1e400 AS huge, date '1899-12-31' AS old, date 'infinity' AS never,
        date '2020-01-01 BC' AS ancient, interval '-1 day', 999999999999999 AS fits,
        timestamptz '2026-04-03 12:00+02' AS zoned""")
    export = ["env", "PGTZ=UTC", "metacan-export", "-qd", db.info.dbname, "--view=odd"]
    subprocess.run([*export, "-o", tmp_path / "odd.xlsx"], check=True)
    header, row = openpyxl.load_workbook(tmp_path / "odd.xlsx")["Rows"].rows
    assert [cell.value for cell in row] == [
        "9007199254740993", "NaN", "=1+1", "-Infinity", "1" + "0" * 400, "1899-12-31", "infinity",
        "2020-01-01 BC", "-1 days", 999999999999999, "2026-04-03 10:00:00+00"]
    assert {cell.data_type for cell in (*header, *row)} == {"s", "n"}

    header, row = csv.reader(subprocess.check_output(export).decode("utf-8-sig").splitlines())
    assert (header[0], row[:3]) == ("' =big", ["9007199254740993", "NaN", "' =1+1"])


def test_the_workbook_says_what_the_view_holds(store, folder):
    book = openpyxl.load_workbook(folder / "cohort_works.xlsx")
    about, english, french = (paragraph for paragraph, in book["Methods"].values)
    assert 'metacan.cohort_works for cohort "some"' in about and "synthetic" in english
    assert "Cette cohorte" in french
    assert "save_cohort" not in english + french  # Another role's statement is not the reader's.
    glossary = dict(book["Columns"].values)
    assert tuple(glossary) == next(book["Rows"].values) and all(glossary.values())

    book = openpyxl.load_workbook(folder / "audit_results.xlsx")
    (about,), (english,), _ = book["Methods"].values
    assert "holds synthetic records" in about and "CC BY 4.0" in about
    assert "machine labels. " in about and "prediction_status" not in about  # No such column here.
    assert english == store.execute("SELECT metacan.describe_audit('first')").fetchone()[0]
