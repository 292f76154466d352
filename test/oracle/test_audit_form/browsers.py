"""Headless Chromium and Firefox, both driven through WebDriver BiDi, and kept off the network."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import websocket

sys.path.append(str(Path(__file__).parents[3] / "src" / "tools" / "dashboard"))
from browser import FLAGS  # noqa: E402

PATIENCE_SECONDS = 120

# Firefox turns off its updates, telemetry and probes by itself when it is driven. These stop the
# rest: no name resolves, and its remote settings have no server.
FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "dom.push.connection.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    # When it is driven, it would let all local files share one storage, as no coder's Firefox does.
    "security.fileuri.strict_origin_policy": True,
    "browser.download.alwaysOpenPanel": False,
    "dom.ipc.processPrelaunch.enabled": False,
}


def wait_for(condition: Callable[[], Any]) -> Any:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, "the browser never got there"
        time.sleep(0.02)
    return result


class Browser:
    """A session. What the browser reports between the replies gathers in events."""

    def __init__(self, name: str, address: str, capabilities: dict[str, Any]) -> None:
        self.name = name
        self.socket = websocket.create_connection(address, PATIENCE_SECONDS, suppress_origin=True,
                                                  http_no_proxy=["*"], skip_utf8_validation=True)
        self.events: list[Any] = []
        self.calls = 0
        self.front_tab = ""
        self.call("session.new", capabilities={"alwaysMatch": capabilities})

    def call(self, method: str, **params: Any) -> Any:
        self.calls += 1
        self.socket.send(json.dumps({"id": self.calls, "method": method, "params": params}))
        while (reply := json.loads(self.socket.recv())).get("id") != self.calls:
            self.events.append(reply)
        if reply["type"] == "error":
            raise RuntimeError(f"{method}: {reply['error']}: {reply['message']}")
        return reply["result"]


def chromium(profile: Path) -> tuple[list[str], str, dict[str, Any]]:
    """The command, the pattern of the port that it prints, and the session's capabilities."""
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    flags = [*FLAGS, *as_root, "--disable-dev-shm-usage", f"--user-data-dir={profile}"]
    return (["chromedriver", "--port=0"], r"started successfully on port (\d+)",
            {"goog:chromeOptions": {"binary": shutil.which("chromium"), "args": flags}})


def firefox(profile: Path) -> tuple[list[str], str, dict[str, Any]]:
    (profile / "user.js").write_text("".join(
        f"user_pref({json.dumps(name)}, {json.dumps(value)});\n"
        for name, value in FIREFOX_PREFERENCES.items()))
    return (["firefox", "--headless", "--no-remote", "--profile", str(profile),
             "--remote-debugging-port=0"], r"listening on ws://127.0.0.1:(\d+)", {})


LAUNCHERS = {"chromium": chromium, "firefox": firefox}


@contextmanager
def open_browser(name: str, folder: Path) -> Iterator[Browser]:
    """A new browser, whose home and log are in the folder."""
    log = folder / f"{name}.log"
    (folder / "profile").mkdir()
    command, port_pattern, capabilities = LAUNCHERS[name](folder / "profile")
    # A released Firefox heeds the preference for its settings' server only with this variable.
    environment = {**os.environ, "HOME": str(folder), "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}

    with log.open("w") as output, subprocess.Popen(
            command, env=environment, stdin=subprocess.DEVNULL, stdout=output,
            stderr=output) as process:
        def port() -> Any:
            assert process.poll() is None, log.read_text()
            return re.search(port_pattern, log.read_text())

        try:
            browser = Browser(name, f"ws://127.0.0.1:{wait_for(port)[1]}/session", capabilities)
            try:
                yield browser
            finally:
                browser.call("browser.close")
        finally:
            process.terminate()
