"""Talking to PostgreSQL and DuckDB."""
import decimal
import json
import os
import re
import string
import subprocess
from pathlib import Path
from typing import Any

import psycopg

HERE = Path(__file__).resolve().parent
Rows = list[list[Any]]


class BenchError(Exception):
    """A part of the benchmark went wrong; the other parts can still run."""


def server_dir() -> Path:
    return Path(os.environ["PGHOST"])


def literal(value: object) -> str:
    return "'" + str(value).replace("'", "''") + "'"


class Script:
    """The sections of some files in sql/, each after a line "-- name: NAME"."""

    def __init__(self, *files: str) -> None:
        self.sections: dict[str, str] = {}
        for file in ("common", *files):
            text = (HERE / "sql" / f"{file}.sql").read_text("utf-8")
            for section in text.split("\n-- name: ")[1:]:
                name, body = section.split("\n", 1)
                self.sections[name] = re.sub(r"(?m)^--.*\n", "", body).strip()

    def wordings(self, name: str) -> list[str]:
        """The sections NAME and NAME/ANYTHING, which are ways to write one query."""
        return [section for section in self.sections if section.split("/")[0] == name]

    def __call__(self, name: str, **values: str) -> str:
        """One section, with each $name replaced by that value or that other section."""
        template = string.Template(self.sections[name])
        return template.substitute({
            wanted: values[wanted] if wanted in values else self(wanted, **values)
            for wanted in re.findall(r"\$(\w+)", template.template)})


def restart_server() -> None:
    """Start afresh: nothing left to write, and nobody else's pages in the shared buffers."""
    running = (server_dir() / "data/postmaster.pid").exists()
    for action in ("stop", "start") if running else ("start",):
        subprocess.run([HERE.parent / "server/as-server-user", "pg_ctl", action, "--silent",
                        "--timeout=600", "--log=server.log"],
                       cwd=server_dir(), stdin=subprocess.DEVNULL, check=True)
    os.sync()


class Postgres:
    """A session in one database.  Nothing is prepared, so a query's time includes its planning."""

    def __init__(self, database: str) -> None:
        self.connection = psycopg.connect(dbname=database, autocommit=True, prepare_threshold=None)

    def close(self) -> None:
        self.connection.close()

    def run(self, sql: str) -> psycopg.Cursor[Any]:
        """Receive the whole result.  Turning it into Python values is slow, and is not timed."""
        return self.connection.execute(sql.encode())

    def rows(self, sql: str) -> Rows:
        cursor = self.run(sql)
        return [[float(cell) if isinstance(cell, decimal.Decimal) else cell for cell in row]
                for row in (cursor.fetchall() if cursor.description else [])]

    def value(self, sql: str) -> Any:
        return self.rows(sql)[0][0]

    def prepare(self, sql: str, works: int) -> dict[str, Any]:
        """Cache the large tables that a query reads whole, and return its plan."""
        plan = [row[0] for row in self.rows("EXPLAIN (VERBOSE) " + sql)]
        for table in set(re.findall(r"Seq Scan on (\S+)", "\n".join(plan))):
            name = literal(table) + "::regclass"
            if self.value(f"SELECT reltuples FROM pg_class WHERE oid = {name}") > works / 2:
                self.rows("CREATE EXTENSION IF NOT EXISTS pg_prewarm SCHEMA public;"
                          f"SELECT public.pg_prewarm({name})")
        return {"plan": [row[0][:160] for row in self.rows("EXPLAIN (COSTS OFF) " + sql)]}


class DuckDB:
    """One long-lived DuckDB process, timed from outside as a PostgreSQL session is."""

    END = "end of result"

    def __init__(self, program: str, file: Path) -> None:
        self.process = subprocess.Popen(
            [program, "-init", os.devnull, "-batch", "-bail", "-jsonlines", file],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")

    def close(self) -> None:
        self.process.communicate()

    def run(self, sql: str) -> list[str]:
        """Receive the whole result, as lines of JSON."""
        assert self.process.stdin and self.process.stdout
        self.process.stdin.write(f"{sql}\n.print {self.END}\n")
        self.process.stdin.flush()
        lines: list[str] = []
        for line in self.process.stdout:
            if line.strip() == self.END:
                return lines
            lines.append(line)
        raise BenchError("DuckDB stopped at the error above")

    def rows(self, sql: str) -> Rows:
        # Some versions print a lone brace for an empty result, and a boolean as a string.
        booleans = {"true": True, "false": False}
        return [[booleans.get(cell, cell) for cell in json.loads(line).values()]
                for line in self.run(sql) if line.strip() not in ("", "{")]

    def value(self, sql: str) -> Any:
        return self.rows(sql)[0][0]

    def prepare(self, sql: str, works: int) -> dict[str, Any]:
        """There is no index to choose, and the first run fills the cache."""
        return {}
