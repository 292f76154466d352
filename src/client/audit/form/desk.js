// Which work is shown, and what a coder can do with it.

import { contents } from "./contents.js";
import { byId, dialog } from "./dom.js";
import { LONGEST_NOTE } from "./events.js";
import { drawList, placesOf } from "./list.js";

/** @import { Answers } from "./answers.js" */
/** @import { Work } from "./contents.js" */
/** @import { Pace } from "./pace.js" */
/** @import { View } from "./view.js" */
/** @import { Phrase } from "./wording.js" */

export class Desk {
  /**
   * @param {Answers} answers
   * @param {View} view
   * @param {Pace} pace
   */
  constructor(answers, view, pace) {
    this.answers = answers;
    this.view = view;
    this.pace = pace;
    /** The index of the work that is shown. The one after the last stands for the closing page. */
    this.place = 0;
  }

  /** @returns {Work | undefined} */
  get work() {
    return contents.works[this.place];
  }

  /**
   * @param {number} start
   * @returns {number} the first work from there, going round, that has no verdict; or else the end
   */
  firstPending(start) {
    const pending = placesOf(this.answers, "pending");
    return pending.find((place) => place >= start) ?? pending[0] ?? contents.works.length;
  }

  /** @param {number} target */
  show(target) {
    this.answers.endNotes();
    this.place = target < contents.works.length ? Math.max(target, 0) : this.firstPending(0);
    this.view.draw(this.work);
    this.focusTitle();
    byId(this.work ? "work" : "finish").scrollIntoView();
  }

  /**
   * Show a work that the coder has yet to read.
   * @param {number} target
   */
  goTo(target) {
    this.show(target);
    this.pace.startReading();
  }

  /** A screen reader then reads the title, and the space bar scrolls and presses no button. */
  focusTitle() {
    const title = byId(this.work ? "title" : "finish-title");
    title.blur();
    title.focus({ preventScroll: true });
  }

  /** Draw everything again. The work stays, since the coder may be about to judge it. */
  redraw() {
    if (!this.work) {
      this.place = this.firstPending(0);
    }
    this.view.drawFrame();
    this.view.draw(this.work);
  }

  /** Move on from a work that has its verdict. */
  resume() {
    if (this.work && this.answers.verdict(this.work)) {
      this.goTo(this.firstPending(this.place));
    }
  }

  /**
   * @param {Phrase} phrase
   * @param {Record<string, ?string>} named verdicts, which are shown by their names
   */
  announce(phrase, named = {}) {
    const names = Object.entries(named).map(([key, verdict]) => [key, this.view.nameOf(verdict)]);
    this.view.announce(phrase, { number: this.place + 1, ...Object.fromEntries(names) });
  }

  /**
   * A first verdict moves on. A correction stays on its work, since a note on it often follows.
   * @param {string} verdict
   */
  decide(verdict) {
    const work = this.work;
    if (!work) {
      return;
    }
    if (this.pace.refusesVerdict()) {
      this.view.explainIgnored("tooSoon");
      this.focusTitle();
      return;
    }
    const before = this.answers.verdict(work);
    const isCorrection = verdict !== before && this.answers.wasJudged(work);

    if (verdict !== before) {
      this.answers.decide(work, verdict);
    }
    this.announce(isCorrection && before ? "corrected" : "recorded", { verdict, before });
    if (isCorrection) {
      this.view.draw(work);
      this.focusTitle();
      this.pace.startReading();
    } else {
      this.resume();
    }
  }

  undo() {
    const undone = this.answers.undo();
    if (!undone) {
      this.announce("nothingToUndo");
      return;
    }
    const standing = this.answers.verdict(undone.work);
    this.show(contents.works.indexOf(undone.work));
    this.pace.finishReading();
    this.announce(standing ? "restored" : "undone", { verdict: undone.verdict, standing });
  }

  redo() {
    const redone = this.answers.redo();
    if (redone) {
      this.goTo(contents.works.indexOf(redone.work));
    }
    this.announce(redone ? "redone" : "nothingToRedo", { verdict: redone?.verdict ?? null });
  }

  toggleRevisit() {
    if (this.work) {
      this.answers.toggleRevisit(this.work);
      this.view.draw(this.work);
      this.announce(this.answers.isToRevisit(this.work) ? "marked" : "unmarked");
    }
  }

  /** A paste that makes the note too long is refused whole, and so is still on the clipboard. */
  keepNote() {
    const { note } = this.view;
    const length = [...note.value].length;
    const isTooLong = length > LONGEST_NOTE;

    if (this.work && isTooLong) {
      note.value = this.answers.note(this.work);
    } else if (this.work) {
      this.answers.draftNote(this.work, note.value);
    }
    byId("note-fault").textContent = isTooLong
      ? this.view.say("noteTooLong", { length, limit: LONGEST_NOTE })
      : "";
    this.view.drawProgress();
  }

  openList() {
    drawList(this.view, placesOf(this.answers, "toRevisit").length > 0 ? "toRevisit" : "all");
    this.view.openDialog("list");
    const row =
      dialog("list").querySelector(`[data-place="${this.place}"]`) ??
      dialog("list").querySelector("[data-place]");
    if (row instanceof HTMLElement) {
      row.focus();
    }
  }
}
