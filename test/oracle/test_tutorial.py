"""The tutorial's own commands print what it shows.  A local server stands in for the site."""

import csv
import json
import os
import re
import subprocess
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import psycopg
import pytest

PROJECT = Path(__file__).parents[2]
PAGE = (PROJECT / "docs" / "tutorial.md").read_text("utf-8")
SITE = "https://metacan.xera.ac"
DATABASE = "metacan_tutorial"


class Site(BaseHTTPRequestHandler):
    def do_GET(self):
        assert self.path.startswith("/api/v1/cohort/export?format=json&")
        options = re.search(r"metacan-generate (.*) > export.json", PAGE)[1].split()
        export = subprocess.run(["metacan-generate", *options], check=True, capture_output=True)
        self.send_response(200)
        self.end_headers()
        self.wfile.write(export.stdout.replace(b'"meta":{', b'"meta":{"query_hash":"abc",', 1))


@pytest.fixture
def site():
    with HTTPServer(("127.0.0.1", 0), Site) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
    subprocess.run(["dropdb", "--if-exists", DATABASE], check=True)


def test_the_tutorial(site, tmp_path):
    programs = {"sh": ["bash", "-e"], "sql": ["psql", "-Xq", "--set=ON_ERROR_STOP=1"]}
    environment = {**os.environ, "PGDATABASE": DATABASE, "PGCLIENTENCODING": "UTF8",
                   "no_proxy": "127.0.0.1", "MPLBACKEND": "agg"}
    steps = re.findall(r"^```(\w+)\n(.*?)^```\n(?:```\n(.*?)^```\n)?", PAGE, re.DOTALL | re.M)
    # The first step starts a server, and this test has one already.
    assert "make demo" in steps[0][1] and len(steps) == PAGE.count("```s")
    for language, commands, shown in steps[1:]:
        commands = commands.replace(SITE, site).replace("=research", f"={DATABASE}")
        assert "https:" not in commands
        printed = subprocess.run(programs[language], input=commands, cwd=tmp_path, env=environment,
                                 encoding="utf-8", stdout=subprocess.PIPE, check=True).stdout
        if language == "sql":
            # An ellipsis stands for any text, and the page wraps long lines.
            pieces = [re.escape(" ".join(piece.split())) for piece in shown.split("…")]
            assert re.fullmatch(".*".join(pieces), " ".join(printed.split())), printed

    with psycopg.connect(dbname=DATABASE) as db:
        members = [work_id for work_id, in db.execute(
            "SELECT work_id FROM metacan.cohort_works WHERE cohort = 'health'")]
        assert db.execute("""SELECT is_complete, citation ~ 'q/abc' FROM metacan.cohorts
                             WHERE cohort = 'q/abc'""").fetchall() == [(True, True)]
        change = db.execute("""SELECT 100 * estimate, 100 * low, 100 * high FROM comparison
                               WHERE measure = 'difference' AND group_name = '2015-2019'"""
                            ).fetchone()
        # The stand-in verdicts follow a rule, so the true shares can be counted.
        truth = dict(db.execute("""
            SELECT group_name,
                   avg((study_design_codex ~ 'trial' AND study_design_gemma ~ 'trial')::int)::float8
            FROM metacan.cohort_works WHERE cohort = 'health' GROUP BY 1""").fetchall())

    with (tmp_path / "groups.csv").open(encoding="utf-8-sig") as file:
        groups = list(csv.DictReader(file))
    assert len(groups) == len(truth) == 4
    for row in groups:
        assert float(row["low"]) <= truth[row["group_name"]] <= float(row["high"])
        assert float(row["machine_estimate"]) > float(row["estimate"])

    # The README's finding is this one.
    readme = " ".join((PROJECT / "README.md").read_text("utf-8").replace("−", "-").split())
    machine = {row["group_name"]: float(row["machine_estimate"]) for row in groups}
    before, after = machine["2005-2009"], machine["2015-2019"]
    assert f"{before:.1%} of works in 2005-2009, and {after:.1%} ten years later" in readme
    assert "at {:.1f} points ({:.1f} to {:.1f})".format(*change) in readme

    exported = (tmp_path / "health.jsonl").read_bytes().splitlines()
    assert sorted(json.loads(line)["id"] for line in exported) == sorted(members)
    with zipfile.ZipFile(tmp_path / "comparison.xlsx") as workbook:
        cells = b"".join(map(workbook.read, workbook.namelist()))
    assert b"machine_estimate" in cells and b">trend<" in cells
    assert (tmp_path / "trials-ben.html").exists()
    assert (tmp_path / "trials.png").read_bytes().startswith(b"\x89PNG")
