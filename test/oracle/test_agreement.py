"""agreement() and reliability() against statsmodels, and against their definitions."""

import itertools

import numpy as np
import pytest
from psycopg.rows import dict_row
from statsmodels.stats import inter_rater

SEEDS = range(40)


def close(expected):
    return pytest.approx(expected, rel=1e-9, abs=1e-12)


def figures(db, query, *parameters):
    return db.cursor(row_factory=dict_row).execute(query, parameters).fetchone()


def random_table(seed, classes=None):
    """A confusion table with empty cells, a heavy diagonal, and counts of any size."""
    random = np.random.default_rng(seed)
    size = classes or random.integers(2, 13)
    table = random.integers(0, 10 ** random.integers(1, 7), (size, size))
    table *= random.random((size, size)) < 0.7
    table[0, 1] += 1
    return table + np.diag(random.integers(1, 3 * table.max() + 1, size))


def agreement(db, table, label_type="text"):
    rows, columns = np.indices(table.shape)
    return figures(
        db,
        f"""SELECT (metacan.agreement(a::{label_type}, b::{label_type}, n)).*
            FROM unnest(%s::int[], %s::int[], %s::bigint[]) AS t (a, b, n)""",
        *(array.ravel().tolist() for array in (rows, columns, table)),
    )


def reliability(db, units):
    return figures(
        db,
        """SELECT (metacan.reliability(string_to_array(unit, NULL, '.'))).*
           FROM unnest(%s::text[]) AS unit""",
        ["".join(map(str, unit)) for unit in units],
    )


def random_units(seed):
    """Raters who give a unit's true class more often than not."""
    random = np.random.default_rng(seed)
    shape = (random.integers(20, 200), random.integers(2, 8))
    classes = random.integers(2, 7)
    truth = random.integers(0, classes, (shape[0], 1))
    return np.where(random.random(shape) < 0.6, truth, random.integers(0, classes, shape))


def ac1(shares):
    margins = (shares.sum(0) + shares.sum(1)) / 2
    chance = (margins * (1 - margins)).sum() / (len(shares) - 1)
    return (np.trace(shares) - chance) / (1 - chance)


@pytest.mark.parametrize("seed", SEEDS)
def test_kappa(module_db, seed):
    table = random_table(seed)
    ours, theirs = agreement(module_db, table), inter_rater.cohens_kappa(table)
    assert ours["n"] == table.sum()
    assert ours["observed"] == close(np.trace(table) / table.sum())
    assert ours["kappa"] == close(theirs.kappa)
    assert ours["kappa_se"] == close(theirs.std_kappa)
    assert ours["kappa_low"] == close(max(theirs.kappa_low, -1))
    assert ours["kappa_high"] == close(min(theirs.kappa_upp, 1))
    assert ours["kappa_max"] == close(theirs.kappa_max)


@pytest.mark.parametrize("seed", SEEDS)
def test_ac1_and_its_error_by_numerical_differentiation(module_db, seed):
    table = random_table(seed)
    ours, shares = agreement(module_db, table), table / table.sum()
    steps = np.eye(table.size).reshape(-1, *table.shape) - shares
    slopes = np.array([ac1(shares + 1e-20j * step).imag / 1e-20 for step in steps])
    assert ours["ac1"] == close(ac1(shares))
    assert ours["ac1_se"] == close(np.sqrt(shares.ravel() @ slopes**2 / table.sum()))


@pytest.mark.parametrize("seed", SEEDS)
def test_booleans(module_db, seed):
    table = random_table(seed, classes=2)
    ours = agreement(module_db, table, "boolean")
    both, one = table[1, 1], table[0, 1] + table[1, 0]
    assert ours["kappa"] == close(inter_rater.cohens_kappa(table).kappa)
    assert ours["jaccard"] == close(both / (both + one))
    assert ours["positive_agreement"] == close(2 * both / (2 * both + one))


@pytest.mark.parametrize("seed", SEEDS)
def test_fleiss_kappa(module_db, seed):
    units = random_units(seed)
    counts, _ = inter_rater.aggregate_raters(units)
    assert reliability(module_db, units)["fleiss_kappa"] == close(inter_rater.fleiss_kappa(counts))


@pytest.mark.parametrize("seed", SEEDS)
def test_alpha_with_missing_ratings_by_counting_pairs(module_db, seed):
    units = random_units(seed).astype(str)
    units[np.random.default_rng(seed + 1000).random(units.shape) < 0.3] = "."
    paired = [unit[unit != "."] for unit in units if (unit != ".").sum() > 1]
    values = np.concatenate(paired)
    within = sum(
        (a != b) / (len(unit) - 1) for unit in paired for a, b in itertools.permutations(unit, 2)
    )
    overall = (values[:, None] != values).sum() / (len(values) - 1)
    ours = reliability(module_db, units)
    assert ours["units"] == len(paired)
    assert ours["krippendorff_alpha"] == close(1 - within / overall)
