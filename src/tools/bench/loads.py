"""Loads of awkward input, which need a store of their own."""
import contextlib
import subprocess
from collections.abc import Iterator
from pathlib import Path

from engines import server_dir
from peers import Metacan, input_file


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
