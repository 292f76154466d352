"""The upgrade of a store that the released 1.0 build loaded."""
import functools
import subprocess

from engines import BenchError, released_build, server_dir
from peers import Metacan

RELEASE = "1.0"


class Upgrade(Metacan):
    """Works as an export has them, without authors, so that no row needs to change."""

    name = "upgrade"
    shape = "single"
    has_authors = False

    def load(self) -> None:
        source = server_dir() / f"{self.database}.json"
        try:
            with source.open("wb") as file:
                subprocess.run(["metacan-generate", f"--works={self.works}",
                                f"--shape={self.shape}"], stdout=file, check=True)
            self.create()
            self.results.time(self.figure("released_load"),
                              lambda: subprocess.run(self.loader(source), check=True))
        finally:
            source.unlink(missing_ok=True)
        with self.session() as db:
            db.rows(self.sql("refresh"))
        self.settle()

    def check_contents(self, build: str) -> None:
        with self.session() as db:
            for question in ("works", "sample_records", "category_dashboard"):
                self.results.answer(f"{self.name}_{question}@{self.works}", build,
                                    db.rows(self.sql(question)))

    def upgrade(self) -> None:
        with released_build(RELEASE):
            self.load()
            self.check_contents(RELEASE)
        with self.session() as db:
            self.results.time(self.figure("upgrade"),
                              functools.partial(db.run, self.sql("upgrade")))
            if db.value(self.sql("works_with_authors")) != (self.works if self.has_authors else 0):
                raise BenchError("the upgrade did not carry the authors over")
        self.results.record(self.figure("upgraded_size"), self.size(), "bytes")
        self.check_contents("upgraded")
        self.drop()


class UpgradeWithAuthors(Upgrade):
    """The worst case: every work comes from a cohort's page, and so has authors to move."""

    name = "upgrade_authors"
    shape = "cohort"
    has_authors = True
