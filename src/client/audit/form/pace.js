// Tells a press that was meant from one that only followed another. Times are those of the events,
// which a slow device does not stretch.

/** Nobody reads a title in less, and systems count two clicks within it as a double click. */
const GLANCE_MILLISECONDS = 500;
/** Someone who is typing a sentence seldom rests for longer between two letters. */
const TYPING_MILLISECONDS = 1000;
/** How far a finger may stray between the taps of a double tap. */
const DOUBLE_CLICK_PIXELS = 30;

export class Pace {
  constructor() {
    /** The time of the key or click that is being handled. */
    this.now = 0;
    this.unreadUntil = 0;
    this.typingUntil = 0;
    /** @type {{time: number, x: number, y: number, control: Element} | undefined} */
    this.lastClick = undefined;
  }

  /** @param {Event} event */
  notice(event) {
    this.now = event.timeStamp;
  }

  /** A work has just come into view, or has just been judged. */
  startReading() {
    this.unreadUntil = this.now + GLANCE_MILLISECONDS;
  }

  /** An undo shows a work that was read before, and its right verdict may follow at once. */
  finishReading() {
    this.unreadUntil = 0;
  }

  /** @returns {boolean} whether a verdict comes too soon; if so, the wait begins again */
  refusesVerdict() {
    const isTooSoon = this.now < this.unreadUntil;
    if (isTooSoon) {
      this.startReading();
    }
    return isTooSoon;
  }

  /** A letter did nothing, so the next ones are probably the rest of a word, and not shortcuts. */
  startTyping() {
    this.typingUntil = this.now + TYPING_MILLISECONDS;
  }

  isTyping() {
    return this.now < this.typingUntil;
  }

  /**
   * @param {MouseEvent} click
   * @param {Element} control
   * @returns {boolean} whether the first half of a double click brought this control under the second
   */
  isStrayClick(click, control) {
    // The keyboard's clicks have no place on the screen.
    if (click.detail === 0) {
      return false;
    }
    const last = this.lastClick;
    const { timeStamp: time, clientX: x, clientY: y } = click;
    const isStray =
      last !== undefined &&
      last.control !== control &&
      time - last.time < GLANCE_MILLISECONDS &&
      Math.hypot(x - last.x, y - last.y) < DOUBLE_CLICK_PIXELS;
    this.lastClick = { time, x, y, control: isStray ? last.control : control };
    return isStray;
  }
}
