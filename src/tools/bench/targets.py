"""What the benchmark compares, and the target that each comparison is held to."""
from collections.abc import Iterator
from dataclasses import dataclass

MEGABYTE = 1_000_000
PRECOMPUTED = {
    "ranking": ("top 100 of the ranking, explained", 10),
    "ranking_large": ("ranking of a large field and year", 1),
    "ranking_middling": ("ranking of a middling field and year", 1),
    "ranking_small": ("ranking of a small field and year", 1),
    "category_dashboard": ("`category_summary` for one category", 5),
    "agreement_dashboard": ("`teacher_agreement`", 5)}

# A chart may take this many times DuckDB's time, and must beat the live views this many times over.
CHART_OVER_DUCKDB = 2
CHART_UNDER_LIVE_VIEWS = 30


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


def loading(full: int, small: int) -> Iterator[Comparison]:
    ours = f"metacan@{small}"
    yield Comparison("first load", f"metacan@{full}/load", "DuckDB", f"duckdb@{full}/load", 2.5)
    yield Comparison("unchanged reload", f"{ours}/reload", "the first load", f"{ours}/load")
    yield Comparison("its temporary files and tables", f"{ours}/reload_temporary",
                     "the store's tables", f"{ours}/tables_size", 1)
    yield Comparison("first refresh", f"metacan@{full}/first_refresh", "the load",
                     f"metacan@{full}/load")
    yield Comparison("refresh with nothing changed", f"metacan@{full}/idle_refresh",
                     "a full refresh", f"metacan@{full}/refresh", 0.01)


def research(full: int, small: int, cohort: int) -> Iterator[Comparison]:
    ours = f"metacan@{full}"
    yield Comparison("search for two words", f"{ours}/search", "DuckDB's `ILIKE`",
                     f"duckdb@{full}/search", 1 / 50)
    yield Comparison("look-up of a DOI", f"{ours}/doi", "DuckDB", f"duckdb@{full}/doi", 1)
    for what in ("summary", "agreement", "top_20"):
        yield Comparison(f"{what.replace('_', ' ')} of a cohort of {cohort:,}",
                         f"{ours}/cohort_{what}", f"a store of {small:,}",
                         f"metacan@{small}/cohort_{what}", 2)
    for kind in ("jsonl", "csv"):
        yield Comparison(f"export as {kind}", f"metacan@{small}/export_{kind}", "the load",
                         f"metacan@{small}/load", 1)
    for step in ("plan_audit", "start_audit"):
        for head in ("metaresearch", "study_design"):
            yield Comparison(f"`{step}` of {head}", f"{ours}/{step}_{head}", "a full refresh",
                             f"{ours}/refresh", 1)


def sections(sizes: dict[str, int]) -> dict[str, list[Comparison]]:
    full, small = sizes["full"], sizes["small"]
    return {"Rankings and summaries": [*answers(full)],
            "Loading and refreshing": [*loading(full, small)],
            "Search, cohorts, export and audits": [*research(full, small, sizes["cohort"])]}


def limits(sizes: dict[str, int], server_memory: int) -> list[Limit]:
    full, small = f"metacan@{sizes['full']}", f"metacan@{sizes['small']}"
    one_line = f"awkward@{sizes['export']}/one_line"
    one_work = f"awkward@{sizes['repeats']}/one_work"
    return [
        Limit("everything on disk, for each work", f"{full}/size", 1550, per_work=True),
        Limit("of that, the facts", f"{full}/facts_size", 100, per_work=True),
        Limit("the loader's memory", f"{full}/load_client_memory", 200 * MEGABYTE),
        Limit("the same, for an export on one line", f"{one_line}_client_memory", 200 * MEGABYTE),
        Limit("the exporter's memory", f"{small}/export_jsonl_client_memory", 100 * MEGABYTE),
        Limit("a backend's memory in a load", f"{full}/load_memory", server_memory),
        Limit("in a reload", f"{small}/reload_memory", server_memory),
        Limit("in a load of one work over and over", f"{one_work}_memory", server_memory),
        Limit("in a refresh", f"{full}/refresh_memory", server_memory)]
