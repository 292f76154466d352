// Draws the page. Text from the database becomes text nodes, or goes through markup.js.

import { contents, verdicts } from "./contents.js";
import { byId, dialog, element } from "./dom.js";
import { drawRows, placesOf } from "./list.js";
import { renderMarkup } from "./markup.js";
import { WORDING } from "./wording.js";

/** @import { Answers } from "./answers.js" */
/** @import { Label, Work } from "./contents.js" */
/** @import { Shelf } from "./shelf.js" */
/** @import { Language, Phrase } from "./wording.js" */

/** @typedef {{verdict: string, key: string, name: string, definition: string}} Choice */

/** The keys of a one-label head's labels. No head has more than twelve. */
const LABEL_KEYS = "1234567890AB";

/**
 * A DOI's address at the resolver. Whatever is not a DOI gets none, and no DOI can leave the path.
 * @param {?string} text
 * @returns {{doi: string, address: string} | undefined}
 */
function resolveDoi(text) {
  const doi = text
    ?.trim()
    .match(/^(?:https?:\/\/(?:dx\.)?doi\.org\/|doi:\s*)?(10\.[\d.]+\/.+)$/i)?.[1];
  return doi
    ? { doi, address: `https://doi.org/${encodeURIComponent(doi).replace("%2F", "/")}` }
    : undefined;
}

export class View {
  /**
   * @param {Answers} answers
   * @param {Shelf} shelf
   */
  constructor(answers, shelf) {
    this.answers = answers;
    this.shelf = shelf;
    this.note = /** @type {HTMLTextAreaElement} */ (byId("note"));
  }

  /** @returns {Language} */
  get language() {
    return this.shelf.read("language", contents.language);
  }

  /**
   * @param {Phrase} phrase
   * @param {Record<string, string | number>} [values]
   * @returns {string}
   */
  say(phrase, values = {}) {
    return WORDING[this.language][phrase].replace(/\{(\w+)\}/g, (_, name) =>
      values[name].toLocaleString(`${this.language}-CA`),
    );
  }

  /**
   * Say what has just been done.
   * @param {Phrase} phrase
   * @param {Record<string, string | number>} [values]
   */
  announce(phrase, values = {}) {
    byId("outcome").textContent = this.say(phrase, values);
    byId("ignored").textContent = "";
  }

  /**
   * Say why a press did nothing, and leave in sight what the one before it did.
   * @param {Phrase} phrase
   */
  explainIgnored(phrase) {
    byId("ignored").textContent = this.say(phrase);
  }

  /**
   * The button that closes the dialog takes the focus, since a stray Enter does no harm there.
   * @param {string} name
   */
  openDialog(name) {
    for (const other of document.querySelectorAll("dialog")) {
      other.close();
    }
    dialog(name).showModal();
    /** @type {HTMLElement} */ (dialog(name).querySelector("[data-closes]")).focus();
    dialog(name).scrollTop = 0;
  }

  /** @returns {Choice[]} */
  choices() {
    /** @type {Record<string, string>} */
    const keys = { yes: this.say("yesKey"), no: "N", unresolved: "X" };
    return verdicts.map((verdict, i) => {
      const label = contents.is_yes_no ? undefined : contents.labels[i];
      return {
        verdict,
        key: label ? LABEL_KEYS[i] : keys[verdict],
        name: label?.name[this.language] ?? this.say(/** @type {Phrase} */ (verdict)),
        definition: label?.definition[this.language] ?? "",
      };
    });
  }

  /**
   * @param {?string} verdict
   * @returns {string}
   */
  nameOf(verdict) {
    return this.choices().find((choice) => choice.verdict === verdict)?.name ?? "";
  }

  /** Draw what changes only with the language and the other settings. */
  drawFrame() {
    const { audit, coder, instructions, is_adjudication } = contents;
    const usesKeys = this.shelf.read("keys", true);
    const showsDefinitions = this.shelf.read("definitions", false);

    document.documentElement.lang = this.language;
    document.title = `${audit} · ${coder} · MétaCan`;
    document.body.className = contents.is_yes_no ? "yes-no" : "one-label";
    document.body.classList.toggle("keys", usesKeys);
    document.body.classList.toggle("definitions", showsDefinitions);
    /** @type {HTMLInputElement} */ (byId("use-keys")).checked = usesKeys;
    byId("definitions").setAttribute("aria-pressed", String(showsDefinitions));
    for (const each of document.querySelectorAll("[data-text]")) {
      each.textContent = this.say(/** @type {Phrase} */ (each.getAttribute("data-text")));
    }
    for (const button of [byId("language"), byId("help-language")]) {
      button.textContent = this.say("otherLanguage");
      button.lang = this.language === "en" ? "fr" : "en";
    }
    byId("audit").textContent = audit;
    byId("coder").textContent = is_adjudication ? this.say("adjudicator", { name: coder }) : coder;
    byId("help-task").textContent = this.say(is_adjudication ? "adjudicatorTask" : "coderTask");
    this.note.placeholder = this.say("notePlaceholder");
    for (const id of ["instructions", "help-instructions"]) {
      byId(id).textContent = instructions;
      byId(`${id}-card`).hidden = !instructions;
    }
    this.drawQuestion();
  }

  drawQuestion() {
    for (const id of ["question", "help-question"]) {
      byId(id).textContent = contents.question[this.language];
    }
    byId("definition").replaceChildren(...(contents.is_yes_no ? this.definitions() : []));
    byId("help-definition").replaceChildren(...this.definitions());
    byId("choices").replaceChildren(
      ...this.choices().map(({ verdict, key, name, definition }) =>
        element(
          "button",
          { type: "button", "data-verdict": verdict, "aria-keyshortcuts": key, "data-key": key },
          element("span", {}, element("strong", {}, name), " ", element("small", {}, definition)),
        ),
      ),
    );
  }

  /** @returns {HTMLElement[]} */
  definitions() {
    const { is_yes_no, labels, other_labels } = contents;
    const does = labels[0].definition[this.language].replace(/^./, (first) => first.toLowerCase());
    const parts =
      labels.length === 1
        ? [element("p", {}, this.say("yesIf", { does }))]
        : [element("p", {}, is_yes_no ? this.say("yesIfAny") : ""), this.defineEach(labels)];

    if (other_labels.length > 0) {
      const summary = element("summary", {}, this.say("noIfOther"));
      parts.push(element("details", {}, summary, this.defineEach(other_labels)));
    }
    return parts;
  }

  /**
   * @param {Label[]} labels
   * @returns {HTMLElement}
   */
  defineEach(labels) {
    const items = labels.map(({ name, definition }) =>
      element("li", {}, element("b", {}, `${name[this.language]}. `), definition[this.language]),
    );
    return element("ul", {}, ...items);
  }

  /** Draw the progress, and the warning if the browser keeps nothing. */
  drawProgress() {
    const works = contents.works.length;
    const done = works - placesOf(this.answers, "pending").length;
    const unsaved = this.answers.countUnfiled();

    byId("done").textContent = this.say("done", { done, works });
    byId("unsaved").textContent = unsaved ? this.say("unsaved", { count: unsaved }) : "";
    byId("finish-advice").textContent = this.say(unsaved ? "finishUnsaved" : "finishSaved");
    byId("progress").setAttribute("value", String(done / works));
    byId("no-storage").hidden = this.shelf.isKept;
    for (const stack of /** @type {const} */ (["undo", "redo"])) {
      byId(stack).classList.toggle("idle", this.answers.steps(stack).length === 0);
    }
  }

  /** @param {Work | undefined} work the one to draw; without one, the closing page is drawn */
  draw(work) {
    for (const id of ["work", "asked", "definition", "answers", "note-field", "resume"]) {
      byId(id).hidden = !work;
    }
    byId("finish").hidden = Boolean(work);
    if (work) {
      this.drawWork(work);
      this.drawAnswer(work);
    } else {
      const marked = placesOf(this.answers, "toRevisit");
      byId("finish-revisit").hidden = marked.length === 0;
      drawRows(this, byId("finish-works"), marked);
    }
    this.drawProgress();
  }

  /** @param {Work} work */
  drawWork(work) {
    const link = resolveDoi(work.doi);
    const number = contents.works.indexOf(work) + 1;

    byId("position").textContent = this.say("position", { number, works: contents.works.length });
    byId("note-label").textContent = this.say("note", { number });
    this.drawText(byId("title"), work.title, work.lang, "noTitle");
    this.drawText(byId("abstract"), work.abstract, work.lang, "noAbstract");
    byId("source").replaceChildren(
      renderMarkup([work.venue, work.year].filter(Boolean).join(" · ")),
    );
    byId("work-id").textContent = work.work_id;
    byId("doi").hidden = !link;
    byId("doi").textContent = link ? `doi:${link.doi}` : "";
    byId("doi").setAttribute("href", link?.address ?? "https://doi.org/");
    byId("split").hidden = !work.coders;
    byId("coder-verdicts").replaceChildren(
      ...(work.coders ?? []).map(({ coder, verdict, note }) =>
        element(
          "li",
          {},
          element("bdi", {}, coder),
          " ",
          element("strong", {}, this.nameOf(verdict)),
          " ",
          element("bdi", { class: "note" }, note ?? ""),
        ),
      ),
    );
  }

  /**
   * A work's own text is marked with its language, which a screen reader needs to pronounce it.
   * @param {HTMLElement} place
   * @param {?string} text
   * @param {?string} lang
   * @param {Phrase} otherwise
   */
  drawText(place, text, lang, otherwise) {
    const isMissing = !text?.trim();
    place.replaceChildren(isMissing ? this.say(otherwise) : renderMarkup(text ?? ""));
    place.lang = isMissing ? this.language : (lang ?? "");
    place.classList.toggle("missing", isMissing);
  }

  /** @param {Work} work */
  drawAnswer(work) {
    const verdict = this.answers.verdict(work);
    const note = this.answers.note(work);

    for (const button of byId("choices").children) {
      button.setAttribute("aria-pressed", String(button.getAttribute("data-verdict") === verdict));
    }
    byId("badge").textContent = this.nameOf(verdict);
    byId("resume").className = verdict ? "primary" : "idle";
    byId("revisit").setAttribute("aria-pressed", String(this.answers.isToRevisit(work)));
    byId("note-fault").textContent = "";
    if (this.note.value !== note) {
      this.note.value = note;
    }
  }
}
