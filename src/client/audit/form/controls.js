// What the keys and buttons do.

import { Sheet } from "./sheet.js";
import { byId, element, View } from "./view.js";

/** @import { Filter } from "./view.js" */
/** @import { Phrase } from "./wording.js" */

const sheet = new Sheet(JSON.parse(byId("contents").textContent ?? ""));
const view = new View(sheet);
const works = sheet.contents.works;
const helpDialog = /** @type {HTMLDialogElement} */ (byId("help-dialog"));
const listDialog = /** @type {HTMLDialogElement} */ (byId("list-dialog"));
const useKeys = /** @type {HTMLInputElement} */ (byId("use-keys"));

/** The element that each key presses. The verdicts' keys are in View.choices(). */
const SHORTCUTS = {
  ArrowLeft: "previous",
  ArrowRight: "next",
  Z: "undo",
  R: "revisit",
  C: "note-label",
  D: "doi",
  L: "list",
  S: "save",
  H: "help",
};

/** The second click of a double click would give a verdict on a work that nobody has read. */
const DOUBLE_CLICK_MILLISECONDS = 350;

/** The index of the work that is shown; works.length stands for the closing page. */
let place = 0;
let clickedAt = -Infinity;

/**
 * @param {number} start
 * @returns {number} the first work from there, going round, that has no verdict; or else the end
 */
function firstPending(start) {
  for (let i = 0; i < works.length; i++) {
    const index = (start + i) % works.length;
    if (!sheet.answer(works[index]).verdict) {
      return index;
    }
  }
  return works.length;
}

/**
 * Show a work. Its title takes the focus, so that a screen reader reads it, and so that the space
 * bar scrolls, where it would press the last button again.
 * @param {number} target
 */
function goTo(target) {
  place = target < works.length ? Math.max(target, 0) : firstPending(0);
  view.draw(works[place]);
  focusTitle();
  byId(place < works.length ? "work" : "finish").scrollIntoView();
}

function focusTitle() {
  const title = byId(place < works.length ? "title" : "finish-title");
  title.blur();
  title.focus({ preventScroll: true });
}

/**
 * @param {Phrase} phrase
 * @param {Record<string, string>} [values]
 */
function announce(phrase, values = {}) {
  byId("status").textContent = view.say(phrase, { number: place + 1, ...values });
}

/** @param {string} verdict */
function decide(verdict) {
  if (place < works.length) {
    sheet.decide(works[place], verdict);
    announce("recorded", { verdict: view.nameOf(verdict) });
    goTo(firstPending(place));
  }
}

function undo() {
  const work = sheet.undo();
  if (work) {
    goTo(works.indexOf(work));
  }
  announce(work ? "undone" : "nothingToUndo");
}

function toggleRevisit() {
  sheet.toggleRevisit(works[place]);
  view.draw(works[place]);
  announce(sheet.isToRevisit(works[place]) ? "marked" : "unmarked");
}

function save() {
  const file = sheet.save();
  element("a", { href: URL.createObjectURL(file), download: file.name }).click();
  view.drawProgress();
  announce("saved", { file: file.name });
}

function switchLanguage() {
  sheet.write("language", view.language === "en" ? "fr" : "en");
  byId("status").textContent = "";
  redraw();
}

function redraw() {
  useKeys.checked = sheet.read("keys", true);
  document.documentElement.classList.toggle("keys", useKeys.checked);
  view.drawFrame();
  view.draw(works[place]);
}

function openHelp() {
  helpDialog.showModal();
  byId("help-close").focus();
}

function openList() {
  view.drawList(view.filter("toRevisit").length > 0 ? "toRevisit" : "all");
  listDialog.showModal();
  const list = byId("listed-works");
  (list.querySelector(`[data-place="${place}"]`) ?? list).scrollIntoView({ block: "center" });
  focusFirst(`#listed-works [data-place="${place}"]`, "#listed-works button");
}

/** @param {...string} selectors the first that matches anything takes the focus */
function focusFirst(...selectors) {
  const found = selectors.map((selector) => document.querySelector(selector)).find(Boolean);
  if (found instanceof HTMLElement) {
    found.focus();
  }
}

/**
 * A click on one of the buttons that View makes.
 * @param {MouseEvent} event
 */
function onClick(event) {
  const data = /** @type {Element} */ (event.target).closest("button")?.dataset ?? {};

  if (data.verdict && event.timeStamp - clickedAt > DOUBLE_CLICK_MILLISECONDS) {
    clickedAt = event.timeStamp;
    decide(data.verdict);
  } else if (data.place) {
    listDialog.close();
    goTo(Number(data.place));
  } else if (data.filter) {
    view.drawList(/** @type {Filter} */ (data.filter));
    focusFirst(`[data-filter="${data.filter}"]`);
  }
}

/**
 * @param {KeyboardEvent} event
 * @returns {(() => void) | undefined} what the key does, if the form has a use for it here
 */
function actionOf(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  // The digits' keys work without Shift on an AZERTY keyboard too.
  const key =
    event.code.match(/^Digit(\d)$/)?.[1] ??
    (event.key.length === 1 ? event.key.toUpperCase() : event.key);
  const row = target.closest(".works li");

  if (event.altKey || event.isComposing) {
    return undefined;
  }
  if (event.ctrlKey || event.metaKey) {
    const mayUndo = target !== view.note && !event.shiftKey && !helpDialog.open && !listDialog.open;
    return { S: save, Z: mayUndo ? undo : undefined }[key];
  }
  if (target === view.note) {
    return key === "Escape" || (key === "Enter" && !event.shiftKey) ? focusTitle : undefined;
  }
  if (row && (key === "ArrowUp" || key === "ArrowDown")) {
    const other = key === "ArrowUp" ? row.previousElementSibling : row.nextElementSibling;
    return () => other?.querySelector("button")?.focus();
  }
  if (helpDialog.open || listDialog.open || !useKeys.checked) {
    return undefined;
  }

  // Y and O both mean yes, whichever language is shown.
  const meant = key === "Y" || key === "O" ? view.say("yesKey") : key;
  const choice = view.choices().find((each) => each.key === meant);
  if (choice) {
    return () => decide(choice.verdict);
  }
  const id = /** @type {Record<string, string | undefined>} */ (SHORTCUTS)[key];
  return id && !byId(id).closest("[hidden]") ? () => byId(id).click() : undefined;
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const action = actionOf(event);
  if (action) {
    event.preventDefault();
    // A key that is held down would give verdicts on works that nobody has read.
    if (!event.repeat || event.key.startsWith("Arrow")) {
      action();
    }
  }
}

function listen() {
  const clicks = {
    previous: () => goTo(place - 1),
    next: () => goTo(place + 1),
    undo,
    revisit: toggleRevisit,
    save,
    "finish-save": save,
    language: switchLanguage,
    "help-language": switchLanguage,
    help: openHelp,
    "help-close": () => helpDialog.close(),
    list: openList,
    "list-close": () => listDialog.close(),
  };
  for (const [id, action] of Object.entries(clicks)) {
    byId(id).addEventListener("click", action);
  }
  for (const [key, id] of Object.entries(SHORTCUTS)) {
    byId(id).setAttribute("aria-keyshortcuts", key);
    byId(id).dataset.key = { ArrowLeft: "←", ArrowRight: "→" }[key] ?? key;
  }

  document.addEventListener("click", onClick);
  document.addEventListener("keydown", onKey);
  helpDialog.addEventListener("close", () => sheet.write("welcomed", true));
  useKeys.addEventListener("change", () => {
    sheet.write("keys", useKeys.checked);
    redraw();
  });
  view.note.addEventListener("input", () => {
    sheet.annotate(works[place], view.note.value);
    view.drawProgress();
  });
  window.addEventListener("storage", (change) => {
    sheet.notice(change);
    if (place === works.length) {
      place = firstPending(0);
    }
    redraw();
  });
  window.addEventListener("beforeunload", (event) => {
    if (!sheet.isKept && sheet.countUnsaved() > 0) {
      event.preventDefault();
    }
  });
}

listen();
byId("not-running").remove();
byId("running").hidden = false;
redraw();
goTo(firstPending(0));
window.scrollTo(0, 0);
if (!sheet.read("welcomed", false)) {
  openHelp();
}
