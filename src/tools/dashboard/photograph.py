"""Usage: photograph.py BUNDLE PICTURE

Imports the bundle into a new Superset, and opens it in Chromium under several settings of its
filters. It fails unless every chart gets rows, and the figures are those of the live views. The
statements that Superset sent are saved beside the picture.

Run it with Superset's Python; PGHOST names the server.
"""

import base64
import logging
import math
import os
import secrets
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import quote

import filters
import yaml
from browser import Page, open_page
from flask import Flask, Response, g, request
from superset.app import create_app
from werkzeug.serving import make_server

Answers = dict[str, Any]

FAILURE = "a query that failed"
WIDTH, HEIGHT = 1840, 2705
PATIENCE_SECONDS = 300
IS_DRAWN = """document.querySelector('.chart-slice') !== null
    && [...document.querySelectorAll('.chart-slice')].every(
        chart => chart.querySelector('canvas, td, [role=alert], .ant-empty'))"""
SYNTHETIC = "**These works and verdicts are synthetic, and say nothing about research.**\n\n"


def read_bundle(root: Path) -> dict[str, str]:
    """The bundle's files, pointed at our server and marked as showing synthetic data."""
    files = {str(p.relative_to(root)): yaml.safe_load(p.read_bytes()) for p in root.rglob("*.yaml")}
    files["databases/metacan.yaml"]["sqlalchemy_uri"] = "postgresql://metacan_reader@/metacan"
    dashboard = files["dashboards/metacan.yaml"]
    dashboard["dashboard_title"] += " — SYNTHETIC DATA"
    caveat = dashboard["position"]["MARKDOWN-caveat"]["meta"]
    caveat["code"] = SYNTHETIC + caveat["code"]
    return {name: yaml.safe_dump(content) for name, content in files.items()}


def install(bundle: dict[str, str]) -> None:
    """Create Superset's own tables and roles, and import as its Import button does."""
    # These can be imported only once there is an application.
    from superset import appbuilder, db, security_manager as security
    from superset.commands.dashboard.importers.v1 import ImportDashboardsCommand

    security.user_model.metadata.create_all(db.engine)
    appbuilder.add_permissions(update_perms=True)
    security.sync_role_definitions()
    security.add_permission_role(
        security.find_role("Public"),
        security.find_permission_view_menu("all_datasource_access", "all_datasource_access"))
    g.user = security.add_user("admin", "Admin", "Admin", "admin@example.org",
                               security.find_role("Admin"), secrets.token_hex())
    ImportDashboardsCommand(bundle).run()
    db.session.commit()


def watch_charts(app: Flask) -> Answers:
    """What Superset has answered for each chart, by the chart's name; it is kept up to date."""
    from superset import db
    from superset.models.slice import Slice

    answers: Answers = {}

    def note(response: Response) -> Response:
        if request.path == "/api/v1/chart/data":
            chart = request.get_json().get("form_data", {}).get("slice_id")
            if response.status_code != 200:
                answers[FAILURE] = response.get_data(as_text=True)
            elif chart:
                answers[db.session.get(Slice, chart).slice_name] = response.get_json()["result"]
        return response

    app.after_request(note)
    return answers


def wait_until(is_done: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not is_done():
        if time.monotonic() > deadline:
            sys.exit(f"{what} took more than {PATIENCE_SECONDS} seconds")
        time.sleep(2)


def check_counts(answers: Answers, setting: filters.Setting) -> None:
    if FAILURE in answers:
        sys.exit(f"a query failed under the filters {setting}: {answers[FAILURE]}")
    if not setting and (empty := [chart for chart in answers if not answers[chart][0]["data"]]):
        sys.exit(f"these charts got no rows: {empty}")
    works = sum(row["Works"] for row in answers["Release"][0]["data"])
    candidates = {row["category"]: row["Candidates"] for row in answers["Categories"][0]["data"]}
    shown = works, candidates.get("metaresearch", 0)
    if shown != (live := filters.live_counts(setting)):
        sys.exit(f"the dashboard counts {shown} under the filters {setting}, the live views {live}")
    print(f"Filters on {', '.join(setting) or 'nothing'}: {works} works, as in the live views")


def check_shares(answers: Answers, setting: filters.Setting) -> None:
    bars, points = next(answers[chart] for chart in answers if chart.startswith("Share of each"))
    bars_by_group = {bar["group_name"]: bar for bar in bars["data"]}
    live = filters.live_shares(setting)
    if not live or [point["group_name"] for point in points["data"]] != [row[0] for row in live]:
        sys.exit(f"the dashboard has the groups {points['data']}, the live view {live}")
    for point, (name, *figures) in zip(points["data"], live):
        shown = [point["Machine, uncorrected"], point.get("Corrected share"), None, None]
        if bar := bars_by_group.get(name):
            shown[2:] = bar["Lower limit"], bar["Lower limit"] + bar["Interval width"]
        if not all(a == b or math.isclose(a, b) for a, b in zip(shown, figures)):
            sys.exit(f"the dashboard shows {shown} for group {name}, the live view {figures}")


def photograph(page: Page, picture: Path) -> None:
    """Save a screenshot, once every chart is drawn and has stopped moving."""
    shots = [""]

    def is_still() -> bool:
        shots.append(page.call("Page.captureScreenshot")["data"])
        return shots[-1] == shots[-2]

    wait_until(lambda: page.evaluate(IS_DRAWN) and is_still(), "drawing the charts")
    picture.write_bytes(base64.b64decode(shots[-1]))


def main(root: Path, picture: Path) -> None:
    logging.disable(logging.WARNING)
    bundle = read_bundle(root)
    charts = sum(name.startswith("charts/") for name in bundle)
    app = create_app()
    with app.app_context():
        answers = watch_charts(app)
        install(bundle)

    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{server.port}/superset/dashboard/metacan/?standalone=1"
    with (open_page(Path(os.environ["SUPERSET_HOME"], "chromium")) as page,
          picture.with_suffix(".sql").open("w", encoding="utf-8") as statements):
        page.call("Emulation.setDeviceMetricsOverride", width=WIDTH, height=HEIGHT,
                  deviceScaleFactor=1, mobile=False)
        for setting in filters.settings():
            answers.clear()
            state = f"&native_filters={quote(filters.as_url_parameter(setting))}" if setting else ""
            page.call("Page.navigate", url=url + state)
            wait_until(lambda: len(answers) == charts or FAILURE in answers, "asking for the rows")
            check_counts(answers, setting)
            check_shares(answers, setting)
            statements.writelines(f"-- {chart}\n{answer['query']}"
                                  for chart in sorted(answers) for answer in answers[chart])
            if not setting:
                photograph(page, picture)
    server.shutdown()


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
