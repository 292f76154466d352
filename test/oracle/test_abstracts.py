"""The manual's recipe fetches an audit's abstracts from a mock of OpenAlex, by its rules."""

import json
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest

from manual import recipe, run_shell

OPENALEX = "https://api.openalex.org"
KEY = "a-made-up-key"
MOST_PER_REQUEST = 100


def record_of(work_id):
    return {"id": f"https://openalex.org/{work_id}", "title": "A title of today",
            "abstract_inverted_index": {"About": [0], work_id: [1, 3], "and": [2]},
            "authorships": [{"author": {"display_name": "Kim Example"}, "countries": ["CA"]}]}


class OpenAlex(BaseHTTPRequestHandler):
    def answer(self, status, body, **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def do_GET(self):
        address = urlsplit(self.path)
        query = {name: value for name, (value,) in parse_qs(address.query).items()}
        name, _, values = query.get("filter", "").partition(":")
        ids, per_page = values.split("|"), int(query.get("per_page", 25))
        self.server.requests += 1
        if query.get("api_key") != KEY or self.server.is_limited(self.server.requests):
            return self.answer(429, {"error": "Rate limit exceeded"}, Retry_After="1")
        if (address.path, name) != ("/works", "ids.openalex") or \
                max(len(ids), per_page) > MOST_PER_REQUEST:
            return self.answer(400, {"error": "Invalid query"})
        self.server.asked += ids
        results = [{key: value for key, value in record_of(work_id).items()
                    if key in query.get("select", key).split(",")} for work_id in ids[:per_page]]
        self.answer(200, {"meta": {"count": len(ids), "page": 1, "per_page": per_page},
                          "results": results, "group_by": []})

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), OpenAlex) as mock:
        mock.requests, mock.asked = 0, []
        threading.Thread(target=mock.serve_forever, daemon=True).start()
        yield mock
        mock.shutdown()


@pytest.fixture
def sampled(db):
    """The sampled works of an audit, in a store from a JSON export."""
    db.execute("CALL metacan.setup()")
    export = subprocess.check_output(["metacan-generate", "--works=900", "--shape=export"])
    subprocess.run(["metacan-load", "-qd", db.info.dbname, "-"], input=export, check=True)
    db.execute("SELECT FROM metacan.start_audit('meta', 'about_ca_topic', 200)")
    return sorted(work_id for work_id, in db.execute(
        "SELECT work_id FROM metacan.audit_verdicts"))


def fetch(db, server, folder, retries="5"):
    script = recipe("sh", OPENALEX).replace(OPENALEX, f"http://127.0.0.1:{server.server_port}")
    assert "https:" not in script and "--retry 5" in script
    return run_shell(script.replace("--retry 5", f"--retry {retries}"), db, folder,
                     OPENALEX_API_KEY=KEY, no_proxy="127.0.0.1")


def test_the_sample_gains_its_abstracts_despite_a_429(db, server, sampled, tmp_path):
    metadata = """SELECT to_jsonb(w) - '{abstract, authors}'::text[] FROM metacan.works AS w
                  ORDER BY work_id"""
    before = db.execute(metadata).fetchall()
    server.is_limited = lambda request: request == 2

    done = fetch(db, server, tmp_path)
    assert done.returncode == 0 and "metacan-load" not in done.stderr
    assert sorted(server.asked) == sampled and len(sampled) > MOST_PER_REQUEST
    assert db.execute("""SELECT work_id, abstract, authors FROM metacan.works
                         WHERE abstract IS NOT NULL ORDER BY 1""").fetchall() == [
        (work_id, f"About {work_id} and {work_id}", "Kim Example") for work_id in sampled]
    assert db.execute(metadata).fetchall() == before

    form = subprocess.check_output(["metacan-audit", "form", "-d", db.info.dbname, "meta",
                                    "--coder=kim", "-o", "-"], text=True)
    assert all(f"About {work_id} and" in form for work_id in sampled)


def test_after_a_spent_allowance_a_second_run_asks_for_the_rest(db, server, sampled, tmp_path):
    server.is_limited = lambda request: request > 1
    assert "429" in fetch(db, server, tmp_path, retries="0").stderr
    assert (server.requests, len(server.asked)) == (2, MOST_PER_REQUEST)

    server.is_limited = lambda request: False
    assert fetch(db, server, tmp_path).stderr == ""
    assert sorted(server.asked) == sampled
