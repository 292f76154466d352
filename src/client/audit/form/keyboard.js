// What the keys do. Most of them press one of the page's buttons.

import { byId } from "./dom.js";

/** @import { Desk } from "./desk.js" */

/**
 * The element that each key presses. The verdicts' keys are in View.choices().
 * @type {Record<string, string>}
 */
const SHORTCUTS = {
  ArrowLeft: "previous",
  ArrowRight: "next",
  Enter: "resume",
  Z: "undo",
  "Shift+Z": "redo",
  R: "revisit",
  C: "note-label",
  D: "doi",
  L: "list",
  S: "save",
  H: "help",
};

/** @type {Record<string, string>} */
const KEY_CAPS = { ArrowLeft: "←", ArrowRight: "→", Enter: "↵", "Shift+Z": "⇧Z" };

/** @typedef {(() => void) | undefined} Action undefined leaves the key to the browser */

/**
 * @param {KeyboardEvent} event
 * @returns {string}
 */
function nameOfKey({ code, key, shiftKey }) {
  // The digits' keys work without Shift on an AZERTY keyboard too.
  const name = code.match(/^Digit(\d)$/)?.[1] ?? (key.length === 1 ? key.toUpperCase() : key);
  return name === "Z" && shiftKey ? "Shift+Z" : name;
}

/**
 * @param {string | undefined} id
 * @returns {Action}
 */
function pressing(id) {
  return id && !byId(id).closest("[hidden]") ? () => byId(id).click() : undefined;
}

/**
 * Someone who takes the page for the note types words, and their letters must not be shortcuts.
 * @param {Desk} desk
 * @param {string} key
 */
function pressCharacter(desk, key) {
  const { pace, view } = desk;
  // Y and O both mean yes, whichever language is shown.
  const meant = key === "Y" || key === "O" ? view.say("yesKey") : key;
  const choice = view.choices().find((each) => each.key === meant);
  const shortcut = pressing(SHORTCUTS[key]);

  if (pace.isTyping() || !(choice || shortcut)) {
    pace.startTyping();
    view.explainIgnored("typing");
  } else if (choice) {
    desk.decide(choice.verdict);
  } else {
    shortcut?.();
  }
}

/**
 * @param {Desk} desk
 * @param {KeyboardEvent} event
 * @returns {Action}
 */
function actionOf(desk, event) {
  const target = /** @type {HTMLElement} */ (event.target);
  const key = nameOfKey(event);
  const hasControl = event.ctrlKey || event.metaKey;
  const row = target.closest(".works li");

  if (event.altKey || event.isComposing) {
    return undefined;
  }
  if (hasControl && key === "S") {
    return pressing("save");
  }
  if (target === desk.view.note) {
    // Enter begins a new line. If it ended the note, the next words would be taken for verdicts.
    return key === "Escape" || (key === "Enter" && hasControl)
      ? () => desk.focusTitle()
      : undefined;
  }
  if (row && (key === "ArrowUp" || key === "ArrowDown")) {
    const other = key === "ArrowUp" ? row.previousElementSibling : row.nextElementSibling;
    return () => other?.querySelector("button")?.focus();
  }
  if (document.querySelector("dialog[open]")) {
    return undefined;
  }
  if (hasControl) {
    return pressing({ Z: "undo", "Shift+Z": "redo", Y: "redo" }[key]);
  }
  if (
    !desk.view.shelf.read("keys", true) ||
    (key === "Enter" && target.closest("button, a, summary"))
  ) {
    return undefined;
  }
  const isCharacter = event.key.length === 1 && key !== " ";
  return isCharacter ? () => pressCharacter(desk, key) : pressing(SHORTCUTS[key]);
}

/** @param {Desk} desk */
export function listenToKeys(desk) {
  for (const [key, id] of Object.entries(SHORTCUTS)) {
    byId(id).setAttribute("aria-keyshortcuts", key);
    byId(id).dataset.key = KEY_CAPS[key] ?? key;
  }
  document.addEventListener("keydown", (event) => {
    const action = actionOf(desk, event);
    desk.pace.notice(event);
    if (action) {
      event.preventDefault();
      // A key that is held down would give verdicts on works that nobody has read.
      if (!event.repeat || event.key.startsWith("Arrow")) {
        action();
      }
    }
  });
}
