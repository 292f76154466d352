// The lists of works: the dialog with its filters, and those to revisit on the closing page.

import { contents } from "./contents.js";
import { byId, element } from "./dom.js";
import { renderMarkup } from "./markup.js";

/** @import { Answers } from "./answers.js" */
/** @import { Work } from "./contents.js" */
/** @import { View } from "./view.js" */

/** @satisfies {Record<string, (answers: Answers, work: Work) => boolean>} */
const FILTERS = {
  toRevisit: (answers, work) => answers.isToRevisit(work),
  pending: (answers, work) => !answers.verdict(work),
  unresolved: (answers, work) => answers.verdict(work) === "unresolved",
  noted: (answers, work) => answers.note(work) !== "",
  all: () => true,
};

/** @typedef {keyof typeof FILTERS} Filter */

/**
 * @param {Answers} answers
 * @param {Filter} filter
 * @returns {number[]} the indexes of the works that pass
 */
export function placesOf(answers, filter) {
  return contents.works.flatMap((work, place) => (FILTERS[filter](answers, work) ? [place] : []));
}

/**
 * @param {View} view
 * @param {Filter} chosen
 */
export function drawList(view, chosen) {
  byId("filters").replaceChildren(
    .../** @type {Filter[]} */ (Object.keys(FILTERS)).map((filter) =>
      element(
        "button",
        { type: "button", "data-filter": filter, "aria-pressed": String(filter === chosen) },
        `${view.say(filter)} (${placesOf(view.answers, filter).length})`,
      ),
    ),
  );
  drawRows(view, byId("listed-works"), placesOf(view.answers, chosen));
}

/**
 * @param {View} view
 * @param {HTMLElement} list
 * @param {number[]} places
 */
export function drawRows(view, list, places) {
  list.replaceChildren();
  for (const place of places) {
    const work = contents.works[place];
    const title = work.title?.trim() ? renderMarkup(work.title) : view.say("noTitle");
    const button = element(
      "button",
      { type: "button", "data-place": String(place) },
      element("small", {}, `${place + 1} `),
      element("bdi", {}, title, " ", element("small", {}, view.answers.note(work))),
      element("strong", {}, ` ${view.nameOf(view.answers.verdict(work))}`),
    );
    list.append(element("li", {}, button));
  }
  if (places.length === 0) {
    list.append(element("li", { class: "missing" }, view.say("emptyList")));
  }
}
