"""The ways of holding the same works: how each is loaded, asked and refreshed."""
import contextlib
import functools
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ContextManager

from engines import BenchError, DuckDB, Postgres, Script, literal, restart_server, server_dir
from meters import backends, peak_memory, run_measured
from results import Results, timing

REPEATS = 5


@dataclass(frozen=True)
class Question:
    name: str
    section: str = ""  # of the peer's SQL, if not the same as the name
    filter: str = "true"
    ranked: bool = False


RANKINGS = [Question("ranking", ranked=True),
            Question("ranking_middling", "ranking", "field = 'Computer Science' AND year = 2020",
                     ranked=True)]
DASHBOARDS = [Question("category_dashboard"), Question("agreement_dashboard")]


@contextlib.contextmanager
def scratch_file() -> Iterator[Path]:
    path = server_dir() / "scratch"
    try:
        yield path
    finally:
        path.unlink(missing_ok=True)


def input_path(works: int) -> Path:
    return server_dir() / f"works-{works}.jsonl"


def input_file(works: int) -> Path:
    """The first so many works as JSON Lines, in the page cache as far as they fit."""
    path = input_path(works)
    if path.exists():
        subprocess.run(["cat", path], stdout=subprocess.DEVNULL, check=True)
    else:
        partial = path.with_suffix(".partial")
        with partial.open("wb") as file:
            subprocess.run(["metacan-generate", f"--works={works}"], stdout=file, check=True)
        partial.rename(path)
    return path


class Peer:
    """So many works in a PostgreSQL database of their own."""

    name = ""
    files: tuple[str, ...] = ()

    def __init__(self, results: Results, works: int) -> None:
        self.results = results
        self.works = works
        self.database = f"{self.name}_{works}"
        self.sql = Script(*self.files)

    def figure(self, what: str) -> str:
        return f"{self.name}@{self.works}/{what}"

    def connect(self) -> Postgres | DuckDB:
        return Postgres(self.database)

    def session(self) -> ContextManager[Postgres | DuckDB]:
        db = self.connect()
        if "session" in self.sql.sections:
            db.rows(self.sql("session"))
        return contextlib.closing(db)

    def drop(self) -> None:
        with contextlib.closing(Postgres("postgres")) as db:
            db.rows(f"DROP DATABASE IF EXISTS {self.database}")

    def create(self) -> None:
        """Start from an empty database, on a quiet machine."""
        self.drop()
        with contextlib.closing(Postgres("postgres")) as admin:
            admin.rows(f"CREATE DATABASE {self.database}")
        with self.session() as db:
            db.rows(self.sql("schema"))
        restart_server()

    def settle(self) -> None:
        """After a load: make sure that every work is there, and measure the size."""
        with self.session() as db:
            db.rows("VACUUM ANALYZE;")
            if db.value(self.sql("works")) != self.works:
                raise BenchError(f"{self.database} does not hold {self.works} works")
        self.results.record(self.figure("size"), self.size(), "bytes")

    def size(self) -> int:
        with self.session() as db:
            return int(db.value(self.sql("size")))

    def ask(self, db: Postgres | DuckDB, question: Question) -> None:
        """Run a query once to warm the cache and get its answer, then time it.

        Where a peer has several ways to write it, the fastest counts.
        """
        timings: list[dict[str, Any]] = []
        for section in self.sql.wordings(question.section or question.name):
            sql = self.sql(section, filter=question.filter)
            plan = db.prepare(sql, self.works)
            rows = db.rows(sql)
            if question in RANKINGS and not all(row.pop() for row in rows):
                raise BenchError("a ranked work has no explanation")  # their text differs
            self.results.answer(f"{question.name}@{self.works}",
                                self.name + "".join(section.partition("/")[1:]), rows,
                                question.ranked)
            timings.append({**timing(functools.partial(db.run, sql), REPEATS), "query": section,
                            **plan})
        self.results.record(self.figure(question.name), **min(timings, key=lambda t: t["value"]))

    def queries(self) -> None:
        restart_server()
        with self.session() as db:
            for question in RANKINGS + DASHBOARDS:
                self.ask(db, question)


class Metacan(Peer):
    name = "metacan"
    files = ("metacan",)

    @contextlib.contextmanager
    def copy(self) -> Iterator["Metacan"]:
        """The same store, page for page, in a database that is dropped afterwards."""
        twin = Metacan(self.results, self.works)
        twin.database += "_copy"
        twin.drop()
        with contextlib.closing(Postgres("postgres")) as admin:
            admin.rows(f"CREATE DATABASE {twin.database} TEMPLATE {self.database}"
                       " STRATEGY file_copy")
        yield twin
        twin.drop()

    def loader(self) -> list[str]:
        return ["metacan-load", "-d", self.database, "--no-refresh", "--quiet",
                str(input_file(self.works))]

    def run_client(self, what: str, command: list[str]) -> None:
        """Time a program, and record its own and the server's peak memory."""
        with peak_memory(backends, "RssAnon") as memory:
            seconds, client_memory = run_measured(command)
        self.results.record(self.figure(what), seconds, "s")
        self.results.record(self.figure(f"{what}_client_memory"), client_memory, "bytes")
        self.results.record(self.figure(f"{what}_memory"), max(memory, default=0), "bytes")

    def load(self) -> None:
        command = self.loader()
        self.create()
        self.run_client("load", command)
        self.settle()

    def reload(self) -> None:
        command = self.loader()
        restart_server()
        self.run_client("reload", command)


class Duck(Peer):
    name = "duckdb"
    files = ("duckdb",)

    def __init__(self, results: Results, works: int, program: str) -> None:
        super().__init__(results, works)
        self.program = program
        self.file = server_dir() / f"{self.database}.duckdb"

    def connect(self) -> DuckDB:
        return DuckDB(self.program, self.file)

    def create(self) -> None:
        self.file.unlink(missing_ok=True)
        restart_server()  # to free its shared buffers

    def load(self) -> None:
        load = self.sql("load", input=literal(input_file(self.works)))
        self.create()
        with self.session() as db:
            self.results.time(self.figure("load"), lambda: db.rows(load))
        self.settle()

    def size(self) -> int:
        return self.file.stat().st_size
