"""Someone who runs an audit of works whose text is hostile, and sends out its forms."""

import json
import re
import subprocess
import uuid
from pathlib import Path
from typing import Any

import psycopg

# The addresses are on this machine, where nothing listens.
HOSTILE_TEXTS = [
    "</script><script>document.title = 'run'; alert(1)</script>",
    "<img src='http://127.0.0.1:9/a' onerror='alert(2)'>",
    "<!--<script>",
    "<style>body { display: none }</style><link rel=stylesheet href=//127.0.0.1:9/b>",
    "\"'><meta http-equiv=refresh content='0; url=http://127.0.0.1:9/c'>",
    "@NONCE@ \"@CONTENTS@\" {number} $& ${alert(3)} \\u003c \u2028 \u202e é 🙂",
]
# Each DOI as it is stored, and what the resolver must be asked for.
DOIS = [
    ("10.5555/plain", "10.5555/plain"),
    ("javascript:alert(4)", None),
    ("//127.0.0.1:9/10.5555/x", None),
    ("10.5555/../../x?y=1#z", "10.5555/../../x?y=1#z"),
    ("10.5555/\"><img src=x>", "10.5555/\"><img src=x>"),
]
BENOIT = "Benoît <b>O'Neil</b>"
INSTRUCTIONS = "Read <i>all</i> of it &amp; think.\n" + HOSTILE_TEXTS[0]
CONTENTS = re.compile(r'(?<=<script id="contents" type="application/json">).*?(?=</script>)', re.S)


def hostile(work: str, shift: int = 0) -> str:
    return HOSTILE_TEXTS[(int(work[1:]) + shift) % len(HOSTILE_TEXTS)]


def doi_of(work: str) -> tuple[str, str | None]:
    return DOIS[int(work[1:]) % len(DOIS)]


def contents_of(form: Path) -> Any:
    return json.loads(CONTENTS.findall(form.read_text())[0])


def rewrite(form: Path, contents: Any) -> Path:
    """Put other data into a form."""
    data = json.dumps(contents).replace("<", "\\u003c")
    form.write_text(CONTENTS.sub(lambda _: data, form.read_text()))
    return form


class Lead:
    """Runs one audit, whose name no other test has."""

    def __init__(self, db: psycopg.Connection, folder: Path) -> None:
        self.db, self.folder = db, folder
        self.audit = f"audit-{uuid.uuid4().hex[:8]}"

    def run(self, *arguments: str | Path) -> str:
        return subprocess.check_output(["metacan-audit", "-d", self.db.info.dbname, *arguments],
                                       text=True)

    def start(self, head: str = "metaresearch", budget: int = 60,
              coders: tuple[str, ...] = ("ada",), overlap: float = 0,
              cohort: str | None = None) -> None:
        self.db.execute("SELECT metacan.start_audit(%s, %s, %s::int, seed => 7, cohort => %s,"
                        " instructions => %s)", [self.audit, head, budget, cohort, INSTRUCTIONS])
        self.assign(coders, overlap)

    def assign(self, coders: tuple[str, ...], overlap: float = 0) -> None:
        self.db.execute("SELECT metacan.assign_audit(%s, %s::text[], %s::real)",
                        [self.audit, list(coders), overlap])

    def form(self, coder: str = "ada", *options: str, path: Path | None = None) -> Path:
        path = path or self.folder / f"form-{uuid.uuid4().hex[:8]}.html"
        self.run("form", self.audit, "--coder", coder, *options, "-o", path)
        return path

    def sample(self, column: str) -> dict[str, Any]:
        return dict(self.db.execute(
            f"SELECT work_id, {column} FROM metacan.audit_verdicts WHERE audit = %s", [self.audit]))

    def receive(self, *files: Path) -> dict[str, str]:
        """Import the files, and return the verdicts that then stand."""
        self.run("import", *files)
        return {work: verdict for work, verdict in self.sample("verdict").items() if verdict}

    def history(self, column: str) -> list[tuple[str, str]]:
        """Each verdict, or each note, that was ever imported, with its work."""
        return sorted(self.db.execute(
            f"SELECT work_id, {column} FROM metacan.audit_history"
            f" WHERE audit = %s AND {column} IS NOT NULL", [self.audit]))
