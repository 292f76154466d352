"""Headless Chromium, driven over its DevTools pipe."""

import json
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

FLAGS = [
    "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
    "--disable-background-networking", "--disable-component-update", "--disable-sync",
    "--hide-scrollbars", "--remote-debugging-pipe",
    # No name resolves, so the browser stays on loopback.
    "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


class Page:
    """One tab. Messages are JSON, each ending in a NUL."""

    def __init__(self, requests: IO[bytes], replies: IO[bytes]) -> None:
        self.requests, self.replies = requests, replies
        self.unread = b""
        self.events: list[Any] = []
        self.session: dict[str, str] = {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)

    def call(self, method: str, **params: Any) -> Any:
        message = {"id": 1, "method": method, "params": params, **self.session}
        self.requests.write(json.dumps(message).encode() + b"\0")
        while "id" not in (reply := self.receive()):
            self.events.append(reply)
        if "error" in reply:
            raise RuntimeError(f"{method}: {reply['error']}")
        return reply["result"]

    def receive(self) -> Any:
        while b"\0" not in self.unread:
            if not (more := self.replies.read(1 << 20)):
                raise RuntimeError("Chromium has exited")
            self.unread += more
        message, self.unread = self.unread.split(b"\0", 1)
        return json.loads(message)

    def evaluate(self, script: str) -> Any:
        return self.call("Runtime.evaluate", expression=script)["result"].get("value")


@contextmanager
def open_page(profile: Path) -> Iterator[Page]:
    """A blank tab in a new browser, which exits when its pipe closes."""
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    on_descriptors_3_and_4 = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh"]
    with subprocess.Popen(
            [*on_descriptors_3_and_4, "chromium", *FLAGS, *as_root, f"--user-data-dir={profile}"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as browser:
        assert browser.stdin and browser.stdout
        yield Page(browser.stdin, browser.stdout)
