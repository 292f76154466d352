// All that one coder has given: the union of the events that came with the form, that the browser
// kept, and that were in the files opened since. It includes works that this form no longer has.

import { contents } from "./contents.js";
import { contenders, newEvent, readEvent, readFirstFormat, storableText } from "./events.js";

/** @import { Work } from "./contents.js" */
/** @import { AnswerEvent } from "./events.js" */
/** @import { Shelf } from "./shelf.js" */

/**
 * @typedef {{event: AnswerEvent, isFiled: boolean}} Kept filed means in a file or in the database
 * @typedef {{work_id: string, id: string, verdict: string}} Step a verdict that was given here
 * @typedef {{work: Work, verdict: string}} Change what an undo took back, or a redo gave again
 */

const STEPS_TO_UNDO = 500;

export class Answers {
  /** @param {Shelf} shelf */
  constructor(shelf) {
    this.shelf = shelf;
    this.works = new Map(contents.works.map((work) => [work.work_id, work]));
    /** @type {Map<string, Map<string, Kept>>} by work, and then by id */
    this.kept = new Map();
    shelf.synchronize();
    // The database's copy of an event comes first, and so is the one that counts.
    this.add(contents.events, true);
    this.gather();
    this.endNotes();
  }

  /**
   * Each event is stored under a name of its own, so that two tabs cannot erase each other's.
   * @param {AnswerEvent[]} events
   * @param {boolean} isFiled
   * @returns {number} how many works have an event that is new
   */
  add(events, isFiled) {
    const changed = new Set();
    for (const event of events) {
      const ofWork = this.kept.get(event.work_id) ?? new Map();
      const known = ofWork.get(event.id);
      if (!known) {
        changed.add(event.work_id);
      }
      if (!known || (isFiled && !known.isFiled)) {
        const kept = { event: known?.event ?? event, isFiled };
        const name = `event ${event.work_id} ${event.id}`;
        this.kept.set(event.work_id, ofWork.set(event.id, kept));
        if (!this.shelf.read(name, { isFiled: false }).isFiled) {
          this.shelf.write(name, kept);
        }
      }
    }
    return changed.size;
  }

  /** Take in what the browser has, from any tab and from the forms of version 1.1. */
  gather() {
    this.shelf.synchronize();
    for (const name of this.shelf.names("event")) {
      const { event, isFiled } = this.shelf.read(name, { event: null, isFiled: false });
      const sound = readEvent(event);
      this.add(sound ? [sound] : [], isFiled);
    }
    for (const name of this.shelf.names("answer")) {
      const answer = this.shelf.read(name, { verdict: null, time: 0 });
      const sound =
        answer.time && readFirstFormat(name.slice("answer ".length), answer, answer.time);
      this.add(sound ? [sound] : [], false);
    }
  }

  /** @returns {AnswerEvent[]} all there are, with the notes that are still being written */
  everything() {
    this.gather();
    this.endNotes();
    return [...this.kept.keys()].flatMap((workId) => this.eventsOf(workId));
  }

  /**
   * @param {string} workId
   * @returns {AnswerEvent[]}
   */
  eventsOf(workId) {
    return [...(this.kept.get(workId)?.values() ?? [])].map(({ event }) => event);
  }

  /** @returns {number} how many works have an answer that only this browser holds */
  countUnfiled() {
    const unfiled = new Set(this.drafts().map((draft) => draft.work_id));
    for (const [workId, ofWork] of this.kept) {
      if ([...ofWork.values()].some(({ isFiled }) => !isFiled)) {
        unfiled.add(workId);
      }
    }
    return unfiled.size;
  }

  /**
   * @param {Work} work
   * @returns {?string}
   */
  verdict({ work_id }) {
    return contenders(this.eventsOf(work_id), "verdict")[0]?.verdict ?? null;
  }

  /**
   * @param {Work} work
   * @returns {boolean} whether it has a verdict, or had one that was undone
   */
  wasJudged({ work_id }) {
    return this.eventsOf(work_id).some((event) => event.verdict !== null);
  }

  /**
   * @param {Work} work
   * @param {string} verdict
   */
  decide(work, verdict) {
    this.shelf.write("redo", []);
    this.give(work, verdict);
  }

  /**
   * @param {Work} work
   * @param {string} verdict
   */
  give({ work_id }, verdict) {
    const replaces = contenders(this.eventsOf(work_id), "verdict").map(({ id }) => id);
    const event = newEvent(work_id, { verdict, replaces });
    this.add([event], false);
    this.push("undo", { work_id, id: event.id, verdict });
  }

  /**
   * @param {"undo" | "redo"} stack
   * @returns {Step[]}
   */
  steps(stack) {
    // An earlier form of the same audit may have had works that this one lacks.
    return this.shelf
      .read(stack, /** @type {Step[]} */ ([]))
      .filter((step) => this.works.has(step.work_id));
  }

  /**
   * @param {"undo" | "redo"} stack
   * @param {Step} step
   */
  push(stack, step) {
    this.shelf.write(stack, [...this.steps(stack), step].slice(-STEPS_TO_UNDO));
  }

  /**
   * @param {"undo" | "redo"} stack
   * @returns {(Step & Change) | undefined}
   */
  pop(stack) {
    const steps = this.steps(stack);
    const step = steps.pop();
    const work = step && this.works.get(step.work_id);
    this.shelf.write(stack, steps);
    return step && work && { ...step, work };
  }

  /** @returns {Change | undefined} */
  undo() {
    for (let step = this.pop("undo"); step; step = this.pop("undo")) {
      const { work_id, id, verdict } = step;
      // A verdict that another device has replaced is passed over, since undoing it changes nothing.
      if (contenders(this.eventsOf(work_id), "verdict")[0]?.id === id) {
        this.add([newEvent(work_id, { withdraws: [id] })], false);
        this.push("redo", { work_id, id, verdict });
        return step;
      }
    }
    return undefined;
  }

  /** @returns {Change | undefined} */
  redo() {
    const step = this.pop("redo");
    if (step) {
      this.give(step.work, step.verdict);
    }
    return step;
  }

  /**
   * @param {Work} work
   * @returns {string}
   */
  note({ work_id }) {
    const draft = readEvent(this.shelf.read(`draft ${work_id}`, null));
    return (draft ?? contenders(this.eventsOf(work_id), "note")[0])?.note ?? "";
  }

  /**
   * A note is kept at each keystroke, as a draft. Only its last wording becomes an event.
   * @param {Work} work
   * @param {string} text
   */
  draftNote({ work_id }, text) {
    const note = storableText(text);
    const earlier = contenders(this.eventsOf(work_id), "note");
    const draft = newEvent(work_id, { note, replaces: earlier.map(({ id }) => id) });
    this.shelf.write(`draft ${work_id}`, note === (earlier[0]?.note ?? "") ? null : draft);
  }

  /** @returns {AnswerEvent[]} */
  drafts() {
    return this.shelf
      .names("draft")
      .flatMap((name) => readEvent(this.shelf.read(name, null)) ?? []);
  }

  endNotes() {
    for (const draft of this.drafts()) {
      this.add([draft], false);
      this.shelf.write(`draft ${draft.work_id}`, null);
    }
  }

  /** @param {Work} work */
  isToRevisit(work) {
    return this.shelf.read(`revisit ${work.work_id}`, false);
  }

  /** @param {Work} work */
  toggleRevisit(work) {
    this.shelf.write(`revisit ${work.work_id}`, !this.isToRevisit(work));
  }
}
