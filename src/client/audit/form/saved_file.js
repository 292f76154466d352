// The file that a coder sends back, which metacan_store.import_verdicts() reads, and so does a form.

import { contents } from "./contents.js";
import { readEvent, readFirstFormat } from "./events.js";

/** @import { AnswerEvent } from "./events.js" */
/** @import { Phrase } from "./wording.js" */

const FILE_FORMAT = 2;
/** As for metacan-audit import. A film that is dropped by mistake must not be read into memory. */
const LARGEST_FILE = 64 * 1024 * 1024;

/**
 * @param {AnswerEvent[]} events
 * @returns {{name: string, text: string}}
 */
export function writeSavedFile(events) {
  const { audit, identity, coder, is_adjudication } = contents;
  const saved_at = new Date().toISOString();
  const header = { metacan_verdicts: FILE_FORMAT, audit, identity, coder, is_adjudication };
  const name = [audit, coder, saved_at.slice(0, 19).replaceAll(":", "")]
    .map((part) => part.slice(0, 40).replace(/[^\p{L}\p{N}]+/gu, "-"))
    .join("-");

  return {
    name: `${is_adjudication ? "rulings" : "verdicts"}-${name}.json`,
    text: `${JSON.stringify({ ...header, saved_at, events }, null, 1)}\n`,
  };
}

/**
 * @typedef {{work_id: string, verdict: ?string, note: ?string, decided_at: string}} FirstFormat
 * @param {{metacan_verdicts: unknown, events: AnswerEvent[], verdicts: FirstFormat[]}} saved
 * @returns {(AnswerEvent | undefined)[]}
 */
function eventsIn(saved) {
  return saved.metacan_verdicts === 1
    ? saved.verdicts.map((each) => readFirstFormat(each.work_id, each, Date.parse(each.decided_at)))
    : saved.events.map(readEvent);
}

/**
 * @param {File} file
 * @returns {Promise<{events: AnswerEvent[]} | {refusal: Phrase, name?: string}>}
 */
export async function readSavedFile(file) {
  try {
    const saved = file.size <= LARGEST_FILE ? JSON.parse(await file.text()) : {};
    if (!Number.isInteger(saved.metacan_verdicts)) {
      return { refusal: "notSavedFile" };
    }
    if (saved.metacan_verdicts > FILE_FORMAT) {
      return { refusal: "laterFormat" };
    }
    if (saved.identity !== contents.identity) {
      return { refusal: "otherAudit", name: String(saved.audit) };
    }
    if (saved.coder !== contents.coder) {
      return { refusal: "otherCoder", name: String(saved.coder) };
    }
    if (saved.is_adjudication !== contents.is_adjudication) {
      return { refusal: "otherRole" };
    }
    const events = eventsIn(saved);
    return events.every((event) => event !== undefined) ? { events } : { refusal: "notSavedFile" };
  } catch {
    // The file could not be read, is not JSON, or has another shape.
    return { refusal: "notSavedFile" };
  }
}
