"""Fixtures: a lead with a store, and a coder in each browser, which starts only once."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path

import psycopg
import pytest
from browsers import LAUNCHERS, open_browser
from coder import Coder, prepare
from lead import Lead, doi_of, hostile


@pytest.fixture(scope="session")
def store(session_db: psycopg.Connection) -> psycopg.Connection:
    """2,000 synthetic works, all of whose text is hostile."""
    session_db.execute("CALL metacan.setup()")
    works = [json.loads(line) for line in
             subprocess.check_output(["metacan-generate", "--works", "2000"]).splitlines()]
    for work in works:
        name = work["id"]
        work.update(title=hostile(name), venue=hostile(name, 1), abstract=hostile(name, 2),
                    doi=doi_of(name)[0])
    session_db.execute("SELECT metacan.ingest(%s::jsonb)", [json.dumps(works)])
    return session_db


@pytest.fixture
def lead(store: psycopg.Connection, tmp_path: Path) -> Lead:
    return Lead(store, tmp_path)


@pytest.fixture(scope="session", params=list(LAUNCHERS))
def first_tab(request: pytest.FixtureRequest,
              tmp_path_factory: pytest.TempPathFactory) -> Iterator[Coder]:
    folder = tmp_path_factory.mktemp(request.param)
    with open_browser(request.param, folder) as browser:
        prepare(browser)
        yield Coder(browser, folder)


@pytest.fixture(scope="session")
def second_device(first_tab: Coder) -> Coder:
    device = first_tab.browser.call("browser.createUserContext")["userContext"]
    return Coder(first_tab.browser, first_tab.downloads, device)


def watch(coder: Coder) -> Iterator[Coder]:
    """Whatever a test does, the page asks for nothing but itself, and nothing else runs in it."""
    coder.resize(1280, 720)
    coder.browser.events.clear()
    yield coder
    assert coder.mishaps() == []


@pytest.fixture
def coder(first_tab: Coder) -> Iterator[Coder]:
    yield from watch(first_tab)


@pytest.fixture
def phone(second_device: Coder) -> Iterator[Coder]:
    """The same coder on a device that shares no storage with the first."""
    yield from watch(second_device)


@pytest.fixture
def other(first_tab: Coder) -> Iterator[Coder]:
    """The same coder in another tab."""
    tab = Coder(first_tab.browser, first_tab.downloads)
    yield from watch(tab)
    tab.call("browsingContext.close")
