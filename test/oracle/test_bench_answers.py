"""The benchmark's check that the peers agree: it must allow rounding, and nothing else."""
import importlib
import pathlib

import pytest

RANKING = [["W1", 2.5, "a"], ["W2", 2.000001, "b"], ["W3", 2.0, "c"], ["W4", 1.5, "d"]]
CELLS = [["Energy", 2020, 4_000_000, 0.25], [None, None, 7, None]]


@pytest.fixture
def results(monkeypatch):
    monkeypatch.syspath_prepend(pathlib.Path(__file__).parents[2] / "src/tools/bench")
    return importlib.import_module("results")


@pytest.mark.parametrize("other, same", [
    (CELLS[::-1], True),
    ([["Energy", 2020, 4_000_000.0, 0.2500001], CELLS[1]], True),
    ([["Energy", 2020, 4_000_001, 0.25], CELLS[1]], False),
    ([CELLS[0], [None, None, 7, 0]], False),
    ([CELLS[0], ["", None, 7, None]], False),
    (CELLS[:1], False)])
def test_rows(results, other, same):
    assert results.same_rows(CELLS, other) == same


@pytest.mark.parametrize("place, rows, same", [
    (1, [["W3", 2.0, "c"], ["W2", 2.0, "b"]], True),
    (3, [["W9", 1.5, "tied at the cut"]], True),
    (0, [["W9", 2.5, "a"]], False),
    (0, [["W1", 2.501, "a"]], False),
    (0, [["W1", 2.5, "another title"]], False),
    (0, [RANKING[1], RANKING[0]], False),
    (4, [["W5", 1.0, "e"]], False)])
def test_rankings(results, place, rows, same):
    other = RANKING[:place] + rows + RANKING[place + len(rows):]
    assert results.same_ranking(RANKING, other) == same
