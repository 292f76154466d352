"""Someone who opens an audit's form from disk in Chromium, and works in it."""

import json
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

sys.path.append(str(Path(__file__).parents[2] / "src" / "tools" / "dashboard"))
from browser import Page, open_page  # noqa: E402

KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27, "ArrowLeft": 37, "ArrowUp": 38,
             "ArrowRight": 39, "ArrowDown": 40}
CONTROL = 2


def wait_for(condition: Callable[[], Any]) -> Any:
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline, "the browser never got there"
        time.sleep(0.02)
    return result


class Coder:
    """Uses only the keyboard and the mouse, and reads only what the page shows."""

    def __init__(self, page: Page, downloads: Path) -> None:
        self.page, self.downloads = page, downloads
        self.clicked_at = 0.0
        for domain in ("Page", "Network", "Runtime", "Log"):
            page.call(f"{domain}.enable")
        page.call("Page.setDownloadBehavior", behavior="allow", downloadPath=str(downloads))
        page.call("Emulation.setFocusEmulationEnabled", enabled=True)
        self.resize(1280, 720)

    def resize(self, width: int, height: int) -> None:
        self.page.call("Emulation.setDeviceMetricsOverride", width=width, height=height,
                       deviceScaleFactor=1, mobile=width < 600)

    def events(self, method: str) -> list[Any]:
        self.page.evaluate("0")
        return [event["params"] for event in self.page.events if event["method"] == method]

    def load(self, method: str, **parameters: Any) -> None:
        """Only listen until the page has loaded, since a script would fail as the old one goes."""
        self.page.evaluate("0")
        earlier = len(self.page.events)
        self.page.call(method, **parameters)
        while all(event["method"] != "Page.loadEventFired" for event in self.page.events[earlier:]):
            self.page.events.append(self.page.receive())

    def open(self, form: Path) -> None:
        """Open a form, and leave the help that a first visit begins with."""
        self.load("Page.navigate", url=form.as_uri())
        if self.sees("#help-dialog"):
            self.press("Enter")

    def reload(self) -> None:
        self.load("Page.reload")

    def press(self, *keys: str, **details: Any) -> None:
        for key in keys:
            text = "\r" if key == "Enter" else key if len(key) == 1 else ""
            event = {"key": key, "windowsVirtualKeyCode": KEY_CODES.get(key, 0), **details}
            self.page.call("Input.dispatchKeyEvent", type="keyDown", text=text, **event)
            self.page.call("Input.dispatchKeyEvent", type="keyUp", **event)

    def write_note(self, note: str) -> None:
        self.press("c")
        self.page.call("Input.insertText", text=note)
        self.press("Enter")

    def click(self, selector: str, times: int = 1) -> None:
        """By their timestamps, clicks are a second apart, and those of a double click a tenth."""
        box = self.ask(selector, "(e.scrollIntoView(), e.getBoundingClientRect().toJSON())")
        start = self.clicked_at = max(time.time(), self.clicked_at + 1)
        for count in range(1, times + 1):
            for kind in ("mousePressed", "mouseReleased"):
                self.page.call("Input.dispatchMouseEvent", type=kind, button="left",
                               clickCount=count, timestamp=start + count / 10,
                               x=box["x"] + box["width"] / 2, y=box["y"] + box["height"] / 2)

    def ask(self, selector: str, expression: str) -> Any:
        """Evaluate an expression about the element e."""
        script = f"(e => {expression})(document.querySelector({json.dumps(selector)}))"
        return json.loads(self.page.evaluate(f"JSON.stringify({script})"))

    def text(self, selector: str) -> str:
        return str(self.ask(selector, "e.textContent"))

    def sees(self, selector: str) -> bool:
        return bool(self.ask(selector, "e.checkVisibility()"))

    def work(self) -> str | None:
        """The id of the work that is shown."""
        return self.text("#work-id") if self.sees("#work") else None

    def save(self) -> Path:
        """The file is moved aside, since another of the same second would take its name."""
        earlier = len(self.finished_downloads())
        self.press("s")
        wait_for(lambda: len(self.finished_downloads()) > earlier)
        (saved,) = self.downloads.glob("*.json")
        return saved.rename(Path(tempfile.mkdtemp(dir=self.downloads)) / saved.name)

    def finished_downloads(self) -> list[Any]:
        return [event for event in self.events("Page.downloadProgress")
                if event["state"] == "completed"]

    def requests(self) -> set[str]:
        return {sent["request"]["url"] for sent in self.events("Network.requestWillBeSent")}

    def mishaps(self) -> list[Any]:
        """Exceptions, dialogs, new windows, and whatever the page's policy had to block."""
        methods = ("Runtime.exceptionThrown", "Page.javascriptDialogOpening", "Page.windowOpen",
                   "Log.entryAdded")
        return [event for method in methods for event in self.events(method)]


@contextmanager
def coder_at(folder: Path) -> Iterator[Coder]:
    """A browser whose profile and downloads are in the folder."""
    with open_page(folder / "profile") as page:
        yield Coder(page, folder)
