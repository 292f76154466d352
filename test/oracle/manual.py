"""Runs the manual's recipes as they are printed."""

import os
import re
import subprocess
from pathlib import Path

import psycopg
import pytest

PROJECT = Path(__file__).parents[2]
NO_WAY_TO_FETCH = 3


def recipe(language: str, words: str) -> str:
    """The one block of code that has these words, on whichever page it is."""
    block, = (block for page in (PROJECT / "docs").glob("*.md")
              for block in re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.S)
              if words in block)
    return str(block)


def find_duckdb() -> Path:
    """DuckDB's program; the test is skipped where that cannot be had."""
    found = subprocess.run([PROJECT / "src/tools/packages/find-duckdb"], capture_output=True,
                           text=True)
    if found.returncode == NO_WAY_TO_FETCH:
        pytest.skip(found.stderr)
    assert found.returncode == 0, found.stderr
    return Path(found.stdout.strip())


def run_shell(script: str, db: psycopg.Connection, folder: Path,
              **variables: str) -> subprocess.CompletedProcess[str]:
    """Run commands in a folder, with this database standing for the one called metacan."""
    return subprocess.run(["bash", "-c", script.replace("-d metacan", f"-d {db.info.dbname}")],
                          cwd=folder, env={**os.environ, **variables}, capture_output=True,
                          text=True)
