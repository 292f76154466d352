// Starts the form, and joins its buttons and the browser's events to what they do.

import { Answers } from "./answers.js";
import { Desk } from "./desk.js";
import { byId, dialog } from "./dom.js";
import { Exchange } from "./exchange.js";
import { listenToKeys } from "./keyboard.js";
import { drawList } from "./list.js";
import { Pace } from "./pace.js";
import { Shelf } from "./shelf.js";
import { View } from "./view.js";

/** @import { Filter } from "./list.js" */

const shelf = new Shelf();
const answers = new Answers(shelf);
const view = new View(answers, shelf);
const pace = new Pace();
const desk = new Desk(answers, view, pace);
const exchange = new Exchange(answers, view);
const picker = /** @type {HTMLInputElement} */ (byId("picker"));

/**
 * @param {string} setting
 * @param {unknown} value
 */
function change(setting, value) {
  shelf.write(setting, value);
  desk.redraw();
}

function switchLanguage() {
  byId("outcome").textContent = "";
  byId("ignored").textContent = "";
  change("language", view.language === "en" ? "fr" : "en");
}

/** @param {File[]} files */
async function openFiles(files) {
  if (files.length > 0) {
    await exchange.open(files);
    desk.redraw();
    desk.resume();
    view.openDialog("opened");
  }
}

/**
 * What the button with each id does.
 * @type {Record<string, (() => void) | undefined>}
 */
const BUTTONS = {
  previous: () => desk.goTo(desk.place - 1),
  next: () => desk.goTo(desk.place + 1),
  resume: () => desk.resume(),
  undo: () => desk.undo(),
  redo: () => desk.redo(),
  revisit: () => desk.toggleRevisit(),
  list: () => desk.openList(),
  help: () => view.openDialog("help"),
  language: switchLanguage,
  "help-language": switchLanguage,
  definitions: () => change("definitions", !shelf.read("definitions", false)),
  save: () => exchange.save(),
  "finish-save": () => exchange.save(),
  "save-confirm": () => exchange.confirmSaved(),
  open: () => picker.click(),
  "help-open": () => picker.click(),
};

/** @param {MouseEvent} event */
function onClick(event) {
  const control = /** @type {Element} */ (event.target).closest("button, a, summary, label");
  if (!(control instanceof HTMLElement)) {
    return;
  }
  const { verdict, place, filter, closes } = control.dataset;

  // A click that a shortcut makes keeps the time of the key.
  if (event.isTrusted) {
    pace.notice(event);
  }
  if (pace.isStrayClick(event, control)) {
    event.preventDefault();
    // With the focus, it would be pressed by the space bar that was meant to scroll.
    control.blur();
  } else if (verdict) {
    desk.decide(verdict);
  } else if (place) {
    dialog("list").close();
    desk.goTo(Number(place));
  } else if (filter) {
    drawList(view, /** @type {Filter} */ (filter));
    /** @type {HTMLElement} */ (document.querySelector(`[data-filter="${filter}"]`)).focus();
  } else if (closes) {
    dialog(closes).close();
  } else {
    BUTTONS[control.id]?.();
  }
}

function listenToFiles() {
  picker.addEventListener("change", () => {
    openFiles([...(picker.files ?? [])]);
    // The same file may be chosen again.
    picker.value = "";
  });
  // Left to itself, a browser would leave the form and show the file that is dropped on it.
  for (const name of /** @type {const} */ (["dragover", "drop"])) {
    window.addEventListener(name, (event) => {
      if (event.dataTransfer?.types.includes("Files")) {
        event.preventDefault();
        openFiles(name === "drop" ? [...event.dataTransfer.files] : []);
      }
    });
  }
}

function listenToOtherTabs() {
  let timer = 0;
  // A file that is opened in another tab brings thousands of changes, which are taken in together.
  const catchUp = () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      answers.gather();
      desk.redraw();
    }, 50);
  };
  window.addEventListener("storage", catchUp);
  // A page that the Back button revives has heard nothing in the meantime.
  window.addEventListener("pageshow", (event) => event.persisted && catchUp());
}

document.addEventListener("click", onClick);
listenToKeys(desk);
listenToFiles();
listenToOtherTabs();
view.note.addEventListener("input", () => desk.keepNote());
view.note.addEventListener("blur", () => answers.endNotes());
byId("use-keys").addEventListener("change", () => change("keys", !shelf.read("keys", true)));
dialog("help").addEventListener("close", () => shelf.write("welcomed", true));
window.addEventListener("beforeunload", (event) => {
  if (!shelf.isKept && answers.countUnfiled() > 0) {
    event.preventDefault();
  }
});

byId("not-running").remove();
byId("running").hidden = false;
view.drawFrame();
desk.show(desk.firstPending(0));
window.scrollTo(0, 0);
if (!shelf.read("welcomed", false)) {
  view.openDialog("help");
}
