"""Works that pandas, R and DuckDB have saved again load the same, or the loader says why not."""

import re
import subprocess

import pytest

from manual import find_duckdb, recipe

SAME = None
ROUNDED = "warning: .* the scores have been rounded"
PRINTED = "error: .* a single quote.*\n.*hint: Save the data as JSON Lines"
TABLE = 'error: .* a whole table as one object.*\n.*orient="records"'
EMPTIED = "error: .* is null, expected an array\n.*hint: Save the data as JSON Lines"

# Each tool reads export.csv as "c", and works.jsonl as "j".  A file's name starts with its source.
PREAMBLES = {
    "python": "import json; import pandas as pd\n"
              "c = pd.read_csv('export.csv'); j = pd.read_json('works.jsonl', lines=True)\n"
              "flat = pd.json_normalize([json.loads(line) for line in open('works.jsonl')])",
    "r": "library(jsonlite); library(readr)\n"
         "c = read_csv('export.csv'); j = stream_in(file('works.jsonl'))",
    "sql": "CREATE VIEW c AS FROM 'export.csv'; CREATE VIEW j AS FROM 'works.jsonl';",
}
CALLS = [
    ("python", "c.to_csv('c.csv')", SAME),
    ("python", "c.to_json('c.json')", TABLE),
    ("python", "c.to_json('c-split.json', orient='split')", TABLE),
    ("python", "c.to_json('c-records.json', orient='records')", SAME),
    ("python", "j.to_csv('j.csv')", PRINTED),
    ("python", "j.to_json('j.json')", TABLE),
    ("python", "j.to_json('j-records.json', orient='records')", ROUNDED),
    ("python", "flat.to_csv('j-flat.csv')", PRINTED),
    ("python", "flat.to_json('j-flat.json', orient='records', double_precision=15)", SAME),
    ("r", "write_csv(c, 'c.csv')", SAME),
    ("r", "write.csv(c, 'c-base.csv')", SAME),
    ("r", "write_json(c, 'c.json')", ROUNDED),
    ("r", "write_csv(flatten(j), 'j.csv')", EMPTIED),
    ("r", "stream_out(j, file('j.jsonl'))", ROUNDED),
    ("r", "write_json(j, 'j.json')", ROUNDED),
    ("r", "write_json(j, 'j-digits.json', digits = I(17))", SAME),
    ("r", "write_json(read_json('export.json'), 'c-boxed.json', digits = I(17))", SAME),
    ("sql", "COPY c TO 'c.csv';", SAME),
    ("sql", "COPY c TO 'c.json';", SAME),
    ("sql", "COPY j TO 'j.csv';", PRINTED),
    ("sql", "COPY j TO 'j.json';", SAME),
]


def run_script(language, script, folder):
    program = {"python": "/usr/bin/python3", "r": "Rscript"}.get(language) or find_duckdb()
    subprocess.run([program, "-e" if language == "r" else "-c", script], cwd=folder, check=True,
                   capture_output=True)


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    """A function that gives the folder in which a tool has made all of its files."""
    made = {}

    def folder_of(language):
        if language not in made:
            folder = tmp_path_factory.mktemp(language)
            for name, shape in [("export.csv", "csv"), ("export.json", "export"),
                                ("works.jsonl", "single")]:
                (folder / name).write_bytes(subprocess.check_output(
                    ["metacan-generate", "--works=120", "--gaps", f"--shape={shape}"]))
            documented = recipe(language, "from-json.jsonl")
            calls = [call for tool, call, _ in CALLS if tool == language]
            run_script(language, "\n".join([documented, PREAMBLES[language], *calls]), folder)
            made[language] = folder
        return made[language]
    return folder_of


@pytest.fixture(scope="module")
def load(module_db):
    """A function that loads a file into an empty store, and returns the messages and the works."""
    module_db.execute("CALL metacan.setup()")

    def load_file(path):
        module_db.execute("DELETE FROM metacan_store.works; DELETE FROM metacan_store.predictions")
        done = subprocess.run(["metacan-load", "-d", module_db.info.dbname, "--no-refresh", path],
                              capture_output=True, text=True)
        return done.stderr, module_db.execute("""
            SELECT to_jsonb(w) - '{score_opus, score_gpt, score_spread}'::text[],
                   ARRAY(SELECT d::text FROM metacan.direct_labels AS d
                         WHERE d.work_id = w.work_id ORDER BY 1),
                   metacan.work_json(work_id) -> 'prediction',
                   ARRAY[score_opus, score_gpt, score_spread]
            FROM metacan.works AS w ORDER BY work_id""").fetchall()
    return load_file


def assert_same(works, originals, precision):
    assert len(originals) == 120 and any(prediction for _, _, prediction, _ in originals)
    assert [work[:3] for work in works] == [work[:3] for work in originals]
    assert [work[3] for work in works] == [pytest.approx(work[3], abs=precision)
                                           for work in originals]


@pytest.mark.parametrize("language, call, message", CALLS)
def test_a_file_loads_the_same_or_says_what_is_wrong(folders, load, language, call, message):
    folder = folders(language)
    name = re.search(r"'([cj][-.].*?)'", call)[1]
    said, works = load(folder / name)
    if message is SAME:
        assert said == ""
        assert_same(works, load(folder / ("export.csv" if name[0] == "c" else "works.jsonl"))[1],
                    precision=1e-10)
    else:
        assert re.search(message, said)
        assert len(works) == (120 if message is ROUNDED else 0)


@pytest.mark.parametrize("language", PREAMBLES)
@pytest.mark.parametrize("name", ["from-json.jsonl", "from-csv.csv"])
def test_the_documented_calls_lose_nothing(folders, load, language, name):
    said, works = load(folders(language) / name)
    assert said == ""
    assert_same(works, load(folders(language) / "export.json")[1], precision=1e-15)
