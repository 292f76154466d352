// One coder's answers: how they change, how the browser keeps them, and the file that they become.

/** @import { Language } from "./wording.js" */

/**
 * What metacan_store.audit_form() gives.
 * @typedef {object} Contents
 * @property {string} audit
 * @property {string} identity tells this audit from any other of the same name
 * @property {string} coder
 * @property {boolean} is_adjudication
 * @property {Language} language
 * @property {Record<Language, string>} question
 * @property {?string} instructions
 * @property {Label[]} labels a yes/no head has only one
 * @property {Work[]} works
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
 * @property {?Answer} answer this coder's own, if the database already has one
 * @property {?{coder: string, verdict: string, note: ?string}[]} coders only for an adjudicator
 *
 * @typedef {object} Answer
 * @property {?string} verdict
 * @property {string} note
 * @property {number} time when it last changed, in milliseconds; 0 if it never has
 *
 * @typedef {{workId: string, verdict: ?string}} Step what one undo restores
 */

/** @type {Answer} */
const NO_ANSWER = { verdict: null, note: "", time: 0 };
const STEPS_TO_UNDO = 500;

export class Sheet {
  /** @param {Contents} contents */
  constructor(contents) {
    this.contents = contents;
    // A browser may give all local files one storage, so each coder of each audit has a prefix.
    this.prefix = JSON.stringify([
      "metacan-audit",
      contents.identity,
      contents.coder,
      contents.is_adjudication,
    ]);
    /** @type {Map<string, unknown>} all that was read or written, in case the storage fails */
    this.memory = new Map();
    /** Whether the browser has kept everything so far. */
    this.isKept = true;
    this.write("opened", Date.now());
  }

  /**
   * @template T
   * @param {string} name
   * @param {T} otherwise
   * @returns {T}
   */
  read(name, otherwise) {
    if (!this.memory.has(name)) {
      try {
        this.memory.set(name, JSON.parse(localStorage.getItem(this.prefix + name) ?? "null"));
      } catch {
        this.isKept = false;
      }
    }
    return /** @type {T | undefined} */ (this.memory.get(name)) ?? otherwise;
  }

  /**
   * Each answer is stored by itself, so that two tabs cannot erase each other's work.
   * @param {string} name
   * @param {unknown} value
   */
  write(name, value) {
    this.memory.set(name, value);
    try {
      localStorage.setItem(this.prefix + name, JSON.stringify(value));
    } catch {
      this.isKept = false;
    }
  }

  /**
   * Take in a change that another tab made.
   * @param {StorageEvent} change
   */
  notice(change) {
    if (change.key === null) {
      // The storage was cleared, and this tab may hold the only copy.
      for (const [name, value] of this.memory) {
        this.write(name, value);
      }
    } else if (change.key.startsWith(this.prefix)) {
      this.memory.delete(change.key.slice(this.prefix.length));
    }
  }

  /**
   * The later of the answer that the browser kept and the one that came with the form.
   * @param {Work} work
   * @returns {Answer}
   */
  answer(work) {
    const kept = this.read(`answer ${work.work_id}`, NO_ANSWER);
    return work.answer && work.answer.time >= kept.time ? work.answer : kept;
  }

  /** @returns {number} the time, but later than every answer and save, even if the clock is slow */
  now() {
    return this.contents.works.reduce(
      (time, work) => Math.max(time, this.answer(work).time + 1),
      Math.max(Date.now(), this.read("saved", 0) + 1),
    );
  }

  /**
   * @param {Work} work
   * @param {Partial<Answer>} change
   */
  amend(work, change) {
    const before = this.answer(work);
    const after = { ...before, ...change };
    if (after.verdict !== before.verdict || after.note !== before.note) {
      this.write(`answer ${work.work_id}`, { ...after, time: this.now() });
    }
  }

  /** @returns {Step[]} */
  steps() {
    return this.read("steps", /** @type {Step[]} */ ([]));
  }

  /**
   * @param {Work} work
   * @param {string} verdict
   */
  decide(work, verdict) {
    const step = { workId: work.work_id, verdict: this.answer(work).verdict };
    this.amend(work, { verdict });
    this.write("steps", [...this.steps(), step].slice(-STEPS_TO_UNDO));
  }

  /** @returns {Work | undefined} the work whose verdict was taken back */
  undo() {
    // An earlier form of the same audit may have had works that this one lacks.
    const works = new Map(this.contents.works.map((work) => [work.work_id, work]));
    const steps = this.steps().filter((step) => works.has(step.workId));
    const step = steps.pop();
    const work = step && works.get(step.workId);
    this.write("steps", steps);
    if (step && work) {
      this.amend(work, { verdict: step.verdict });
    }
    return work;
  }

  /**
   * @param {Work} work
   * @param {string} note
   */
  annotate(work, note) {
    // PostgreSQL's text holds neither NUL nor half of a surrogate pair.
    this.amend(work, { note: note.replaceAll("\0", "").replace(/\p{Surrogate}/gu, "\ufffd") });
  }

  /** @param {Work} work */
  isToRevisit(work) {
    return this.read(`revisit ${work.work_id}`, false);
  }

  /** @param {Work} work */
  toggleRevisit(work) {
    this.write(`revisit ${work.work_id}`, !this.isToRevisit(work));
  }

  /** @returns {number} how many answers are in neither a saved file nor the database */
  countUnsaved() {
    const saved = this.read("saved", 0);
    return this.contents.works.filter(
      (work) => this.answer(work).time > Math.max(saved, work.answer?.time ?? 0),
    ).length;
  }

  /**
   * The file that metacan_store.import_verdicts() reads. An answer that was undone is in it with
   * no verdict, since an earlier file may have brought the verdict into the database.
   * @returns {File}
   */
  save() {
    const { audit, identity, coder, is_adjudication, works } = this.contents;
    const now = this.now();
    const saved_at = new Date(now).toISOString();
    const verdicts = works.flatMap((work) => {
      const { verdict, note, time } = this.answer(work);
      const decided_at = new Date(time).toISOString();
      return time > 0 ? [{ work_id: work.work_id, verdict, note, decided_at }] : [];
    });
    const file = {
      metacan_verdicts: 1,
      audit,
      identity,
      coder,
      is_adjudication,
      saved_at,
      verdicts,
    };
    const name = [audit, coder, saved_at.slice(0, 19).replaceAll(":", "")]
      .map((part) => part.slice(0, 40).replace(/[^\p{L}\p{N}]+/gu, "-"))
      .join("-");

    this.write("saved", now);
    return new File(
      [JSON.stringify(file, null, 1), "\n"],
      `${is_adjudication ? "rulings" : "verdicts"}-${name}.json`,
      { type: "application/json" },
    );
  }
}
