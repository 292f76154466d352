"""Settings of the dashboard's filters, and what the live views count under each."""

from contextlib import closing
from typing import Any

import prison
import psycopg2

Setting = dict[str, list[Any]]

LIVE_VIEWS = {"institution": "work_institutions", "funder": "work_funders",
              "category": "candidate_categories", "cohort": "cohort_works"}


def ask(query: str, parameters: Setting | None = None) -> list[Any]:
    with closing(psycopg2.connect(user="metacan_reader")) as db, db.cursor() as cursor:
        cursor.execute(query, parameters)
        return [value for value, in cursor]


def largest(column: str) -> list[str]:
    """The three largest institutions or funders, which share some works."""
    return ask(f"""SELECT {column} FROM metacan.{LIVE_VIEWS[column]}
                   GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT 3""")


def settings() -> list[Setting]:
    """The first sets no filter. Between them, they take every branch of the datasets' templates."""
    return [
        {},
        {"lang": ["en", "fr"], "type": ["article", "review"], "route_ca_aff": [False]},
        {"institution": largest("institution"),
         "comparison": ask("SELECT max(audit || ': ' || head) FROM metacan.audit_groups")},
        {"institution": largest("institution")[:1], "funder": largest("funder")},
        {"cohort": ["synthetic"], "category": ["metaresearch"],
         "funder": ask("SELECT DISTINCT funder FROM metacan.work_funders WHERE funder ~ '%'")},
    ]


def as_url_parameter(setting: Setting) -> str:
    """The state that the filter bar would have after a user chose these values."""
    return str(prison.dumps({
        f"NATIVE_FILTER-{column}": {
            "id": f"NATIVE_FILTER-{column}", "filterState": {"value": values},
            "extraFormData": {"filters": [{"col": column, "op": "IN", "val": values}]}}
        for column, values in setting.items()}))


def live_counts(setting: Setting) -> tuple[int, int]:
    """How many works pass the filters, and how many of those are candidates for metaresearch."""
    conditions = " AND ".join(
        f"work_id IN (SELECT work_id FROM metacan.{LIVE_VIEWS[column]} "
        f"WHERE {column} = ANY (%({column})s))" if column in LIVE_VIEWS
        else f"{column} = ANY (%({column})s)" for column in setting if column != "comparison")
    is_candidate = ask(f"""SELECT candidate_categories ~ 'metaresearch'
                           FROM metacan.work_predictions WHERE {conditions or 'true'}""", setting)
    return len(is_candidate), is_candidate.count(True)


def live_shares(setting: Setting) -> list[Any]:
    """Each group's name, the machine's share, and the corrected one with its interval."""
    return ask("""SELECT json_build_array(group_name, machine_estimate, estimate, low, high)
                  FROM metacan.audit_groups WHERE audit || ': ' || head = ANY (%(comparison)s)
                  ORDER BY position""",
               {"comparison": ["stand-in: study_design=observational"], **setting})
