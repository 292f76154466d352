"""Someone who opens an audit's form from disk in a browser, and works in it."""

import base64
import json
import re
import tempfile
from pathlib import Path
from typing import Any

from browsers import Browser, wait_for

# WebDriver's codes for the keys that type nothing.
KEYS = {"Tab": "\ue004", "Enter": "\ue006", "Shift": "\ue008", "Ctrl": "\ue009", "Escape": "\ue00c",
        "ArrowLeft": "\ue012", "ArrowUp": "\ue013", "ArrowRight": "\ue014", "ArrowDown": "\ue015"}
UNHURRIED, HURRIED = 5000, 150

# The form tells a slip from a verdict by the times of the presses. So that a test need not wait,
# and a busy machine cannot slow it, each press comes a set number of milliseconds after the last.
STAGE = """() => {
    let now = 0;
    Object.assign(window, {gaps: [], violations: []});
    Object.defineProperty(Event.prototype, "timeStamp", {get: () => now});
    for (const press of ["keydown", "mousedown"]) {
        addEventListener(press, (event) => {
            now += ["Control", "Shift"].includes(event.key) ? 0 : (gaps.shift() ?? %d);
        }, true);
    }
    addEventListener("securitypolicyviolation", (event) => violations.push(event.blockedURI));
}""" % UNHURRIED

REPORTS = ["network.beforeRequestSent", "log.entryAdded", "browsingContext.userPromptOpened",
           "browsingContext.downloadEnd"]
# A form, the file that it saves, and the font in which Firefox draws bullets.
OWN_REQUESTS = re.compile(r"file:.*\.html$|blob:|data:font/")


def prepare(browser: Browser) -> None:
    browser.call("session.subscribe", events=REPORTS)
    browser.call("script.addPreloadScript", functionDeclaration=STAGE)


class Coder:
    """Uses the keyboard and the mouse in one tab, and reads only what the page shows."""

    def __init__(self, browser: Browser, folder: Path, device: str = "default") -> None:
        """Each device has a storage of its own."""
        self.browser, self.device = browser, device
        self.downloads = Path(tempfile.mkdtemp(dir=folder))
        self.tab = browser.call("browsingContext.create", type="tab", userContext=device)["context"]
        self.form = Path()
        self.resize(1280, 720)

    def call(self, method: str, **params: Any) -> Any:
        return self.browser.call(method, context=self.tab, **params)

    def bring_to_front(self) -> None:
        if self.browser.front_tab != self.tab:
            self.call("browsingContext.activate")
            self.browser.front_tab = self.tab

    def resize(self, width: int, height: int) -> None:
        self.bring_to_front()
        self.call("browsingContext.setViewport", viewport={"width": width, "height": height})

    def evaluate(self, script: str) -> Any:
        reply = self.browser.call("script.evaluate", expression=script, awaitPromise=True,
                                  target={"context": self.tab})
        assert reply["type"] == "success", reply
        return reply["result"]

    def ask(self, selector: str, expression: str) -> Any:
        """Evaluate an expression about the element e."""
        script = f"(e => {expression})(document.querySelector({json.dumps(selector)}))"
        return json.loads(self.evaluate(f"JSON.stringify({script} ?? null)")["value"])

    def text(self, selector: str) -> str:
        return str(self.ask(selector, "e.textContent.trim()"))

    def sees(self, selector: str) -> bool:
        return bool(self.ask(selector, "e?.checkVisibility()"))

    def work(self) -> str | None:
        """The id of the work that is shown."""
        return self.ask("#work-id", "e.checkVisibility() ? e.textContent : null")

    def visit(self, form: Path) -> None:
        self.form = form
        self.call("browsingContext.navigate", url=form.as_uri(), wait="complete")

    def open(self, form: Path) -> None:
        """Open a form, and leave the help that a first visit begins with."""
        self.visit(form)
        if self.sees("#help-dialog"):
            self.press("Enter")

    def reload(self) -> None:
        self.call("browsingContext.reload", wait="complete")

    def act(self, source: str, actions: list[dict[str, Any]]) -> None:
        self.bring_to_front()
        self.call("input.performActions",
                  actions=[{"type": source, "id": source, "actions": actions}])

    def hurry(self, presses: int) -> None:
        """The next press comes in its own time, and so many follow on its heels."""
        self.evaluate(f"gaps = {[UNHURRIED] + [HURRIED] * presses}")

    def press(self, *chords: str) -> None:
        """A chord is a key, or several joined as in Ctrl+z."""
        actions = []
        for chord in chords:
            keys = [KEYS.get(key, key) for key in chord.split("+")]
            actions += [{"type": "keyDown", "value": key} for key in keys]
            actions += [{"type": "keyUp", "value": key} for key in reversed(keys)]
        self.act("key", actions)

    def type(self, *chords: str) -> None:
        """Press keys at a typist's speed."""
        self.hurry(len(chords) - 1)
        self.press(*chords)

    def hold(self, key: str, repeats: int) -> None:
        self.act("key", [{"type": "keyDown", "value": key}] * (1 + repeats)
                 + [{"type": "keyUp", "value": key}])

    def paste(self, text: str) -> None:
        self.evaluate(f"document.execCommand('insertText', false, {json.dumps(text)})")

    def write_note(self, note: str) -> None:
        self.press("c")
        self.paste(note)
        self.press("Escape")

    def box(self, selector: str) -> dict[str, float]:
        return dict(self.ask(selector, "e.getBoundingClientRect().toJSON()"))

    def click_at(self, x: float, y: float, times: int = 1) -> None:
        self.hurry(times - 1)
        click = [{"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]
        self.act("pointer", [{"type": "pointerMove", "x": round(x), "y": round(y)}, *click * times])

    def click(self, selector: str, times: int = 1) -> None:
        self.ask(selector, "e.scrollIntoView({block: 'nearest'})")
        box = self.box(selector)
        self.click_at(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, times)

    def download(self, is_allowed: bool = True) -> Path | None:
        """Press Ctrl+S. The file is moved aside, since the next might take its name."""
        behavior = ({"type": "allowed", "destinationFolder": str(self.downloads)} if is_allowed
                    else {"type": "denied"})
        self.browser.call("browser.setDownloadBehavior", downloadBehavior=behavior,
                          userContexts=[self.device])
        earlier = len(self.reports("browsingContext.downloadEnd"))
        self.press("Ctrl+s")
        wait_for(lambda: len(self.reports("browsingContext.downloadEnd")) > earlier)
        saved = next(self.downloads.glob("*.json"), None)
        return saved and saved.rename(Path(tempfile.mkdtemp(dir=self.downloads)) / saved.name)

    def save(self) -> Path:
        saved = self.download()
        assert saved
        if self.sees("#save-confirm"):
            self.click("#save-confirm")
        return saved

    def choose(self, *files: Path) -> list[str]:
        """Choose files as the button's dialog does, and return what the form says of each."""
        picker = self.evaluate("document.querySelector('#picker')")
        self.call("input.setFiles", element={"sharedId": picker["sharedId"]},
                  files=[str(file) for file in files])
        return self.read_outcomes()

    def drop(self, file: Path) -> list[str]:
        """WebDriver cannot drag from the desktop, so this sends the events that a drop makes."""
        assert self.ask("main", f"""{{
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([{json.dumps(file.read_text())}], "dropped.json"));
            return ["dragover", "drop"].every((name) => !e.dispatchEvent(
                new DragEvent(name, {{dataTransfer, bubbles: true, cancelable: true}})));
        }}"""), "the browser would have left the form"
        return self.read_outcomes()

    def read_outcomes(self) -> list[str]:
        wait_for(lambda: self.sees("#opened-dialog"))
        said = self.ask("#opened-files", "[...e.children].map(li => li.lastChild.textContent)")
        self.press("Enter")
        return list(said)

    def photograph(self, path: Path) -> None:
        path.write_bytes(base64.b64decode(self.call("browsingContext.captureScreenshot")["data"]))

    def reports(self, method: str) -> list[Any]:
        self.evaluate("0")
        return [event["params"] for event in self.browser.events if event["method"] == method]

    def mishaps(self) -> list[Any]:
        """Exceptions, dialogs, requests, and whatever the page's policy had to block."""
        requests = [sent["request"]["url"] for sent in self.reports("network.beforeRequestSent")
                    if sent["context"] == self.tab]
        return [*self.reports("log.entryAdded"), *self.reports("browsingContext.userPromptOpened"),
                *(url for url in requests if not OWN_REQUESTS.match(url)),
                *self.ask("html", "window.violations ?? []")]
