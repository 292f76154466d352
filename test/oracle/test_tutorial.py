"""The tutorial's own commands print what it shows.  A local server stands in for the site."""

import json
import os
import re
import subprocess
import sys
import threading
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
    programs = {"sh": ["bash", "-e"], "python": [sys.executable],
                "sql": ["psql", "-Xq", "--set=ON_ERROR_STOP=1"]}
    environment = {**os.environ, "PGDATABASE": DATABASE, "PGCLIENTENCODING": "UTF8",
                   "no_proxy": "127.0.0.1", "MPLBACKEND": "agg"}
    steps = re.findall(r"^```(\w+)\n(.*?)^```\n(?:```\n(.*?)^```\n)?", PAGE, re.DOTALL | re.M)
    assert len(steps) == 10
    for language, commands, shown in steps:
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
    exported = (tmp_path / "health.jsonl").read_bytes().splitlines()
    assert sorted(json.loads(line)["id"] for line in exported) == sorted(members)
    assert (tmp_path / "health.ris").read_bytes().count(b"TY  - ") == len(members)
    assert (tmp_path / "health.xlsx").read_bytes().startswith(b"PK")
    assert (tmp_path / "designs.png").read_bytes().startswith(b"\x89PNG")
