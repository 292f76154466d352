"""What the benchmark compares, and the target that each comparison is held to."""
from collections.abc import Iterator
from dataclasses import dataclass

from refreshes import ROUNDS, changed_works

MEGABYTE = 1_000_000
PRECOMPUTED = {
    "ranking": ("top 100 of the ranking, explained", 10),
    "ranking_middling": ("the same within a field and year", 1),
    "category_dashboard": ("`category_summary` for one category", 5),
    "agreement_dashboard": ("`teacher_agreement`", 5)}

# The most that the charts may take: each, and their geometric mean, against DuckDB; and each
# after the rounds of changes, against facts that are newly built.
CHART_OVER_DUCKDB = 1.0
MEAN_OVER_DUCKDB = 0.45
AMENDED_OVER_REBUILT = 1.2

# The mean against DuckDB leaves out this many charts, those on which it is slowest.
SLOWEST_CHARTS = 3


@dataclass(frozen=True)
class Comparison:
    """One of metacan's figures against another; less is better in both."""

    work: str
    ours: str
    against: str
    theirs: str
    at_most: float | None = None  # the target for ours / theirs


@dataclass(frozen=True)
class Limit:
    """A figure in bytes that has a ceiling of its own."""

    work: str
    figure: str
    at_most: float
    per_work: bool = False


def answers(full: int) -> Iterator[Comparison]:
    for what, (work, times) in PRECOMPUTED.items():
        yield Comparison(work, f"metacan@{full}/{what}", "DuckDB, computing it",
                         f"duckdb@{full}/{what}", 1 / times)


def loading(full: int) -> Iterator[Comparison]:
    ours, duckdb = f"metacan@{full}", f"duckdb@{full}"
    yield Comparison("first load, with indexes", f"{ours}/load", "DuckDB", f"{duckdb}/load", 2.2)
    yield Comparison("the same file again", f"{ours}/reload", "the first load", f"{ours}/load", 0.5)
    yield Comparison("forced refresh", f"{ours}/refresh", "DuckDB", f"{duckdb}/refresh", 1.5)
    yield Comparison(f"refresh after {changed_works(full):,} works changed, mean of {ROUNDS}",
                     f"{ours}/amend", "a forced refresh", f"{ours}/refresh", 0.25)
    yield Comparison("its WAL", f"{ours}/amend_wal", "a forced refresh",
                     f"{ours}/refresh_wal", 0.05)
    yield Comparison("refresh with nothing changed", f"{ours}/idle_refresh",
                     "a forced refresh", f"{ours}/refresh", 0.01)


def research(full: int, small: int, cohort: int) -> Iterator[Comparison]:
    ours, few = f"metacan@{full}", f"metacan@{small}"
    yield Comparison("search for two words", f"{ours}/search", "DuckDB's `ILIKE`",
                     f"duckdb@{full}/search", 1 / 50)
    for store in dict.fromkeys((ours, few)):
        yield Comparison("search for 1,000 words joined by OR", f"{store}/search_1000", "500 words",
                         f"{store}/search_500", 4)
    yield Comparison(f"summary of a cohort of {cohort:,}", f"{ours}/cohort_summary",
                     f"a store of {small:,}", f"{few}/cohort_summary", 2)
    for kind in ("jsonl", "csv"):
        yield Comparison(f"export as {kind}", f"{few}/export_{kind}", "the load", f"{few}/load", 1)


def audits(full: int, small: int, grouped: int) -> Iterator[Comparison]:
    ours, few = f"metacan@{full}", f"metacan@{small}"
    for step in ("plan_audit", "start_audit"):
        yield Comparison(f"`{step}` of the whole store", f"{ours}/{step}", "a forced refresh",
                         f"{ours}/refresh", 1)
        yield Comparison(f"`{step}` of {grouped:,} works in 25 groups", f"{ours}/{step}_grouped",
                         "no groups", f"{ours}/{step}_ungrouped", 2)
    for work, suffix in (("importing 6,000 verdicts", ""),
                         ("the same, after a pilot of 40 was analysed", "_after_pilot")):
        yield Comparison(work, f"{few}/import_6000{suffix}", "600", f"{few}/import_600{suffix}", 12)


def sections(sizes: dict[str, int]) -> dict[str, list[Comparison]]:
    full, small = sizes["full"], sizes["small"]
    return {"Loading and refreshing": [*loading(full)],
            "Rankings and summaries": [*answers(full)],
            "Search, cohorts and export": [*research(full, small, sizes["cohort"])],
            "Audits": [*audits(full, small, sizes["grouped"])]}


def limits(sizes: dict[str, int], server_memory: int) -> list[Limit]:
    full, small = f"metacan@{sizes['full']}", f"metacan@{sizes['small']}"
    return [
        Limit("everything on disk, for each work", f"{full}/size", 1550, per_work=True),
        Limit("of that, the facts", f"{full}/facts_size", 100, per_work=True),
        Limit("the loader's memory", f"{full}/load_client_memory", 200 * MEGABYTE),
        Limit("the exporter's memory", f"{small}/export_jsonl_client_memory", 100 * MEGABYTE),
        Limit("a backend's memory in a load", f"{full}/load_memory", server_memory),
        Limit("in a reload", f"{full}/reload_memory", server_memory),
        Limit("in a refresh", f"{full}/refresh_memory", server_memory)]
