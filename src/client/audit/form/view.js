// Draws the page. Text from the database only ever becomes a text node, never markup.

import { WORDING } from "./wording.js";

/** @import { Sheet, Work } from "./sheet.js" */
/** @import { Language, Phrase } from "./wording.js" */

/**
 * @typedef {{verdict: string, key: string, name: string, definition: string}} Choice
 * @typedef {"toRevisit" | "pending" | "unresolved" | "noted" | "all"} Filter
 */

/** The keys of a one-label head's labels. No head has more than twelve. */
const LABEL_KEYS = "1234567890AB";

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {...(Node | string)} children
 * @returns {HTMLElement}
 */
export function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    made.setAttribute(name, value);
  }
  made.append(...children);
  return made;
}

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
  /** @param {Sheet} sheet */
  constructor(sheet) {
    this.sheet = sheet;
    this.contents = sheet.contents;
    this.works = sheet.contents.works;
    this.isYesNo = sheet.contents.labels.length === 1;
    this.note = /** @type {HTMLTextAreaElement} */ (byId("note"));
  }

  /** @returns {Language} */
  get language() {
    return this.sheet.read("language", this.contents.language);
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

  /** @returns {Choice[]} */
  choices() {
    const answers = this.isYesNo
      ? [
          { verdict: "yes", key: this.say("yesKey"), name: this.say("yes"), definition: "" },
          { verdict: "no", key: "N", name: this.say("no"), definition: "" },
        ]
      : this.contents.labels.map(({ label, name, definition }, i) => ({
          verdict: label,
          key: LABEL_KEYS[i],
          name: name[this.language],
          definition: definition[this.language],
        }));
    const name = this.say("unresolved");
    return [...answers, { verdict: "unresolved", key: "X", name, definition: "" }];
  }

  /**
   * @param {?string} verdict
   * @returns {string}
   */
  nameOf(verdict) {
    return this.choices().find((choice) => choice.verdict === verdict)?.name ?? "";
  }

  /** Draw what changes only with the language. */
  drawFrame() {
    const { audit, coder, instructions, is_adjudication, labels, question } = this.contents;

    document.documentElement.lang = this.language;
    document.title = `${audit} · ${coder} · MétaCan`;
    document.body.className = this.isYesNo ? "yes-no" : "one-label";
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

    byId("question").textContent = question[this.language];
    const does = labels[0].definition[this.language].replace(/^./, (first) => first.toLowerCase());
    byId("definition").textContent = this.isYesNo ? this.say("yesIf", { does }) : "";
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

  /** Draw the progress, and the warning if the browser keeps nothing. */
  drawProgress() {
    const done = this.works.filter((work) => this.sheet.answer(work).verdict).length;
    const unsaved = this.sheet.countUnsaved();

    byId("done").textContent = this.say("done", { done, works: this.works.length });
    byId("unsaved").textContent = unsaved ? this.say("unsaved", { count: unsaved }) : "";
    byId("finish-advice").textContent = this.say(unsaved ? "finishUnsaved" : "finishSaved");
    byId("progress").setAttribute("value", String(done / this.works.length));
    byId("no-storage").hidden = this.sheet.isKept;
  }

  /** @param {Work | undefined} work the one to draw; without one, the closing page is drawn */
  draw(work) {
    for (const id of ["work", "question-card", "choices", "note-field", "revisit", "next"]) {
      byId(id).hidden = !work;
    }
    byId("finish").hidden = Boolean(work);
    if (work) {
      this.drawWork(work);
      this.drawAnswer(work);
    } else {
      const marked = this.filter("toRevisit");
      byId("finish-revisit").hidden = marked.length === 0;
      this.drawWorks(byId("finish-works"), marked);
    }
    this.drawProgress();
  }

  /** @param {Work} work */
  drawWork(work) {
    const link = resolveDoi(work.doi);
    const number = this.works.indexOf(work) + 1;

    byId("position").textContent = this.say("position", { number, works: this.works.length });
    this.drawText(byId("title"), work.title, work.lang, "noTitle");
    this.drawText(byId("abstract"), work.abstract, work.lang, "noAbstract");
    byId("source").textContent = [work.venue, work.year].filter(Boolean).join(" · ");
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
    place.textContent = isMissing ? this.say(otherwise) : text;
    place.lang = isMissing ? this.language : (lang ?? "");
    place.classList.toggle("missing", isMissing);
  }

  /** @param {Work} work */
  drawAnswer(work) {
    const { verdict, note } = this.sheet.answer(work);

    for (const button of byId("choices").children) {
      button.setAttribute("aria-pressed", String(button.getAttribute("data-verdict") === verdict));
    }
    byId("badge").textContent = this.nameOf(verdict);
    byId("revisit").setAttribute("aria-pressed", String(this.sheet.isToRevisit(work)));
    if (this.note.value !== note) {
      this.note.value = note;
    }
  }

  /**
   * @param {Filter} filter
   * @returns {Work[]}
   */
  filter(filter) {
    return this.works.filter((work) => {
      const { verdict, note } = this.sheet.answer(work);
      return {
        toRevisit: this.sheet.isToRevisit(work),
        pending: !verdict,
        unresolved: verdict === "unresolved",
        noted: note !== "",
        all: true,
      }[filter];
    });
  }

  /** @param {Filter} chosen */
  drawList(chosen) {
    /** @type {Filter[]} */
    const filters = ["toRevisit", "pending", "unresolved", "noted", "all"];

    byId("filters").replaceChildren(
      ...filters.map((filter) =>
        element(
          "button",
          { type: "button", "data-filter": filter, "aria-pressed": String(filter === chosen) },
          `${this.say(filter)} (${this.filter(filter).length})`,
        ),
      ),
    );
    this.drawWorks(byId("listed-works"), this.filter(chosen));
  }

  /**
   * @param {HTMLElement} list
   * @param {Work[]} works
   */
  drawWorks(list, works) {
    const places = new Map(this.works.map((work, place) => [work, place]));

    list.replaceChildren();
    for (const work of works) {
      const place = places.get(work) ?? 0;
      const { verdict, note } = this.sheet.answer(work);
      const button = element(
        "button",
        { type: "button", "data-place": String(place) },
        element("small", {}, `${place + 1} `),
        element("bdi", {}, work.title || this.say("noTitle"), " ", element("small", {}, note)),
        element("strong", {}, ` ${this.nameOf(verdict)}`),
      );
      list.append(element("li", {}, button));
    }
    if (works.length === 0) {
      list.append(element("li", { class: "missing" }, this.say("emptyList")));
    }
  }
}
