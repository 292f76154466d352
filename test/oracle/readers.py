"""A store of synthetic works, and a role that can only read it."""

import subprocess
import uuid
from collections.abc import Iterator
from contextlib import contextmanager

import psycopg
from psycopg import sql


def load(db: psycopg.Connection, *options: str) -> None:
    """Load what metacan-generate writes with these options."""
    db.execute("CALL metacan.setup()")
    works = subprocess.run(["metacan-generate", *options], check=True, capture_output=True).stdout
    subprocess.run(["metacan-load", "--quiet", "-d", db.info.dbname, "-"], check=True, input=works)


@contextmanager
def connect_as_reader(db: psycopg.Connection) -> Iterator[psycopg.Connection]:
    """Log in as a new reader, whose search_path lacks metacan; drop the role afterwards."""
    name = f"metacan_reader_{uuid.uuid4().hex}"
    db.execute(sql.SQL("CREATE ROLE {} LOGIN").format(sql.Identifier(name)))
    try:
        db.execute("CALL metacan.grant_access(%s, 'reader')", [name])
        with psycopg.connect(dbname=db.info.dbname, user=name, autocommit=True) as reader:
            yield reader
    finally:
        db.execute(sql.SQL("DROP OWNED BY {0}; DROP ROLE {0}").format(sql.Identifier(name)))
