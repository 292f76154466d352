// What metacan_store.audit_form() puts into the page.

import { byId } from "./dom.js";

/** @import { AnswerEvent } from "./events.js" */
/** @import { Language } from "./wording.js" */

/**
 * @typedef {object} Contents
 * @property {string} audit
 * @property {string} identity tells this audit from any other of the same name
 * @property {string} coder
 * @property {boolean} is_adjudication
 * @property {Language} language
 * @property {Record<Language, string>} question
 * @property {?string} instructions
 * @property {boolean} is_yes_no
 * @property {Label[]} labels the answers, or for a yes/no question the labels that make a yes
 * @property {Label[]} other_labels those that make a no, if only some of a head's were chosen
 * @property {Work[]} works
 * @property {AnswerEvent[]} events all of this coder's that the database has
 *
 * @typedef {object} Label
 * @property {string} label
 * @property {Record<Language, string>} name
 * @property {Record<Language, string>} definition
 *
 * @typedef {object} Work
 * @property {string} work_id
 * @property {?string} title
 * @property {?string} venue
 * @property {?number} year
 * @property {?string} doi
 * @property {?string} abstract
 * @property {?string} lang
 * @property {?{coder: string, verdict: string, note: ?string}[]} coders only for an adjudicator
 */

/** @type {Contents} */
export const contents = JSON.parse(byId("contents").textContent ?? "");

/** Every verdict that this audit takes, in the order of the buttons. */
export const verdicts = [
  ...(contents.is_yes_no ? ["yes", "no"] : contents.labels.map(({ label }) => label)),
  "unresolved",
];
