"""Loads that need a store of their own: under the released 1.0 build, and of awkward input."""
import contextlib
import functools
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

from engines import BenchError, released_build, restart_server, server_dir
from peers import Metacan, Released, input_file

RELEASE = "1.0"


@contextlib.contextmanager
def scratch_file() -> Iterator[Path]:
    path = server_dir() / "scratch"
    try:
        yield path
    finally:
        path.unlink(missing_ok=True)


def generate(path: Path, works: int, shape: str) -> Path:
    with path.open("wb") as file:
        subprocess.run(["metacan-generate", f"--works={works}", f"--shape={shape}"],
                       stdout=file, check=True)
    return path


class ReleasedStore(Released):
    """A store that only the released build ever sees."""

    def load_once(self) -> None:
        with released_build(RELEASE):
            self.load()

    def refresh_last(self) -> None:
        with released_build(RELEASE):
            self.refresh(check=True)
        self.discard()

    def load_twice(self) -> None:
        with released_build(RELEASE):
            self.load()
            self.reload()
        self.discard()

    def discard(self) -> None:
        if not os.environ.get("KEEP"):
            self.drop()


class WithoutSearch(Metacan):
    """A store with only the indexes that 1.0 also has."""

    name = "without_search"

    def create(self, **values: str) -> None:
        super().create(**values)
        with self.session() as db:
            db.run(self.sql("drop_search_indexes"))

    def load_once(self) -> None:
        self.load()
        self.drop()


class Awkward(Metacan):
    """Input that is there only to show how much memory the loader and the server need."""

    name = "awkward"

    def load_file(self, what: str, path: Path) -> None:
        self.create()
        self.run_client(what, self.loader(path))
        self.drop()

    def one_line(self) -> None:
        with scratch_file() as path:
            self.load_file("one_line", generate(path, self.works, "export"))

    def one_work(self) -> None:
        with scratch_file() as path:
            with path.open("wb") as file:
                file.writelines([input_file(1).read_bytes()] * self.works)
            self.load_file("one_work", path)


class Upgrade(Released):
    """The worst case: every work comes from a cohort's page, and so has authors to move."""

    def check_contents(self, build: str) -> None:
        with self.session() as db:
            for question in ("works", "sample_records", "category_dashboard"):
                self.results.answer(f"upgrade_{question}@{self.works}", build,
                                    db.rows(self.sql(question)))

    def upgrade(self) -> None:
        """Each build also refreshes this same store, for the ratio between them."""
        self.name = "before_upgrade"
        with released_build(RELEASE), scratch_file() as path:
            self.load(generate(path, self.works, "cohort"))
            self.refresh()
            self.check_contents(RELEASE)

        self.name = "upgraded"
        with self.session() as db:
            self.results.time(self.figure("upgrade"),
                              functools.partial(db.run, self.sql("upgrade")))
            if db.value(self.sql("works_with_authors")) != self.works:
                raise BenchError("the upgrade did not carry the authors over")
        self.check_contents("upgraded")
        self.settle()
        self.refresh()
        self.drop()
        restart_server()
