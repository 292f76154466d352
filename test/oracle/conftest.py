"""Fixtures: databases on the server that the PG* variables name."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager

import psycopg
import pytest
from psycopg import sql


@contextmanager
def fresh_database() -> Iterator[psycopg.Connection]:
    """Connect, in autocommit, to a new database with the extension; drop it afterwards."""
    name = f"metacan_test_{uuid.uuid4().hex}"
    create = sql.SQL("CREATE DATABASE {} TEMPLATE template0 ENCODING 'UTF8'")
    drop = sql.SQL("DROP DATABASE {} WITH (FORCE)")
    with psycopg.connect(dbname="postgres", autocommit=True) as admin:
        admin.execute(create.format(sql.Identifier(name)))
        try:
            with psycopg.connect(dbname=name, autocommit=True) as connection:
                connection.execute("CREATE EXTENSION metacan")
                yield connection
        finally:
            admin.execute(drop.format(sql.Identifier(name)))


@pytest.fixture
def db() -> Iterator[psycopg.Connection]:
    """A database for one test."""
    with fresh_database() as connection:
        yield connection


@pytest.fixture(scope="module")
def module_db() -> Iterator[psycopg.Connection]:
    """A database that the tests of one file share."""
    with fresh_database() as connection:
        yield connection


@pytest.fixture(scope="session")
def session_db() -> Iterator[psycopg.Connection]:
    """A database that the tests of one folder share."""
    with fresh_database() as connection:
        yield connection
