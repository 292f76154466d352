// An answer is an event that is never edited, so two sets of answers merge by union.
// sql/store/code/73_audit_events.sql defines the events, and these rules must agree with it.

import { verdicts } from "./contents.js";

/**
 * @typedef {object} AnswerEvent
 * @property {string} id unique among the events of its work
 * @property {string} work_id
 * @property {string} decided_at
 * @property {?string} verdict null says nothing about the verdict
 * @property {?string} note null says nothing about the note, and "" erases it
 * @property {string[]} replaces
 * @property {string[]} withdraws
 */

/** In code points, as PostgreSQL counts them. */
export const LONGEST_NOTE = 10000;

/**
 * @param {string} work_id
 * @param {Partial<AnswerEvent>} answer
 * @returns {AnswerEvent}
 */
export function newEvent(work_id, answer) {
  const random = crypto.getRandomValues(new Uint8Array(12));
  return {
    id: [...random].map((byte) => byte.toString(16).padStart(2, "0")).join(""),
    work_id,
    decided_at: new Date().toISOString(),
    verdict: null,
    note: null,
    replaces: [],
    withdraws: [],
    ...answer,
  };
}

/**
 * PostgreSQL's text holds neither NUL nor half of a surrogate pair.
 * @param {string} text
 * @returns {string}
 */
export function storableText(text) {
  return text.replaceAll("\0", "").replace(/\p{Surrogate}/gu, "\ufffd");
}

/**
 * An event goes into every later file, so one that the import would refuse must not get in.
 * @param {Partial<AnswerEvent> | null} given
 * @returns {AnswerEvent | undefined} the event with all its keys and no others, if it is sound
 */
export function readEvent(given) {
  const { id, work_id, decided_at, verdict = null, note = null } = given ?? {};
  const replaces = given?.replaces ?? [];
  const withdraws = given?.withdraws ?? [];
  const isId = (/** @type {unknown} */ text) =>
    typeof text === "string" && /^[\w-]{1,80}$/.test(text);
  const isText = (/** @type {unknown} */ text) =>
    typeof text === "string" && text === storableText(text);
  const isSound =
    isId(id) &&
    isText(work_id) &&
    isText(decided_at) &&
    !Number.isNaN(Date.parse(String(decided_at))) &&
    (verdict === null || verdicts.includes(verdict)) &&
    (note === null || (isText(note) && [...note].length <= LONGEST_NOTE)) &&
    [replaces, withdraws].every((ids) => Array.isArray(ids) && ids.every(isId)) &&
    // Only version 1.1 made answers that say nothing, when a verdict was undone.
    (verdict !== null || note !== null || withdraws.length > 0 || id?.startsWith("v1-"));

  return isSound && id && work_id && decided_at
    ? {
        id,
        work_id,
        decided_at: new Date(decided_at).toISOString(),
        verdict,
        note,
        replaces,
        withdraws,
      }
    : undefined;
}

/**
 * Version 1.1 kept one answer for each work. The import gives it the same id, so it counts once.
 * @param {string} work_id
 * @param {{verdict?: ?string, note?: ?string}} answer
 * @param {number} time in milliseconds
 * @returns {AnswerEvent | undefined}
 */
export function readFirstFormat(work_id, { verdict, note }, time) {
  const id = `v1-${time}-${verdict ?? "none"}`;
  return readEvent({
    id,
    work_id,
    decided_at: new Date(time).toJSON(),
    verdict,
    note: note || null,
  });
}

/**
 * @param {AnswerEvent[]} events those of one work
 * @param {"verdict" | "note"} field
 * @returns {AnswerEvent[]} those that give the field and are not withdrawn; the first one stands
 */
export function contenders(events, field) {
  const withdrawn = new Set(field === "verdict" ? events.flatMap((event) => event.withdraws) : []);
  const live = events.filter((event) => event[field] !== null && !withdrawn.has(event.id));
  const replaced = new Set(live.flatMap((event) => event.replaces));

  // The clock only decides between devices that did not know of each other's answer.
  return live.sort(
    (a, b) =>
      Number(replaced.has(a.id)) - Number(replaced.has(b.id)) ||
      Date.parse(b.decided_at) - Date.parse(a.decided_at) ||
      (a.id < b.id ? 1 : -1),
  );
}
