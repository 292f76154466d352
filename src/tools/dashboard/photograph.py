"""Usage: photograph.py BUNDLE PICTURE

Imports the bundle into a new Superset, opens it in Chromium, and fails unless every chart
got rows. Run it with Superset's Python; PGHOST names the server.
"""

import base64
import logging
import os
import secrets
import sys
import threading
import time
from pathlib import Path
from typing import Any

import yaml
from browser import open_page
from flask import Flask, Response, g, request
from superset.app import create_app
from werkzeug.serving import make_server

WIDTH, HEIGHT = 1600, 1710
PATIENCE_SECONDS = 300
IS_DRAWN = """document.querySelector('.chart-slice') !== null
    && [...document.querySelectorAll('.chart-slice')].every(
        chart => chart.querySelector('canvas, td, [role=alert], .ant-empty'))"""
SYNTHETIC = "**These works are synthetic: they say nothing about Canadian research.**\n\n"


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


def watch_charts(app: Flask) -> set[int]:
    """The ids of the charts that have been sent rows, kept up to date."""
    answered: set[int] = set()

    def note(response: Response) -> Response:
        if request.path == "/api/v1/chart/data":
            form: dict[str, Any] = request.get_json().get("form_data", {})
            if response.status_code != 200:
                print(response.get_data(as_text=True), file=sys.stderr)
            elif "slice_id" in form and response.get_json()["result"][0]["rowcount"] > 0:
                answered.add(form["slice_id"])
        return response

    app.after_request(note)
    return answered


def photograph(url: str, picture: Path) -> None:
    """Save a screenshot, once every chart shows a drawing, a table or its complaint."""
    with open_page(Path(os.environ["SUPERSET_HOME"], "chromium")) as page:
        page.call("Emulation.setDeviceMetricsOverride", width=WIDTH, height=HEIGHT,
                  deviceScaleFactor=1, mobile=False)
        page.call("Page.navigate", url=url)
        deadline = time.monotonic() + PATIENCE_SECONDS
        previous = shot = None
        # Charts are animated, so wait until two screenshots are the same.
        while shot is None or shot != previous:
            if time.monotonic() > deadline:
                sys.exit(f"the charts were not drawn in {PATIENCE_SECONDS} seconds")
            time.sleep(2)
            if page.evaluate(IS_DRAWN):
                previous, shot = shot, page.call("Page.captureScreenshot")["data"]
        picture.write_bytes(base64.b64decode(shot))


def main(root: Path, picture: Path) -> None:
    logging.disable(logging.WARNING)
    bundle = read_bundle(root)
    app = create_app()
    answered = watch_charts(app)
    with app.app_context():
        install(bundle)

    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    photograph(f"http://127.0.0.1:{server.port}/superset/dashboard/metacan/"
               "?standalone=1&show_filters=0&expand_filters=0", picture)
    server.shutdown()

    charts = sum(name.startswith("charts/") for name in bundle)
    if len(answered) != charts:
        sys.exit(f"only {len(answered)} of {charts} charts got rows")
    print(f"All {charts} charts got rows")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
