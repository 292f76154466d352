// Saving the answers to a file, and merging those of a saved file.

import { byId, dialog, element } from "./dom.js";
import { readSavedFile, writeSavedFile } from "./saved_file.js";

/** @import { Answers } from "./answers.js" */
/** @import { AnswerEvent } from "./events.js" */
/** @import { View } from "./view.js" */

export class Exchange {
  /**
   * @param {Answers} answers
   * @param {View} view
   */
  constructor(answers, view) {
    this.answers = answers;
    this.view = view;
    /** @type {AnswerEvent[]} those in the latest download */
    this.offered = [];
  }

  /** A page is not told when a download is cancelled or blocked, so the coder has to say. */
  save() {
    this.offered = this.answers.everything();
    const { name, text } = writeSavedFile(this.offered);
    const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));

    element("a", { href, download: name }).click();
    byId("save-name").textContent = name;
    byId("save-text").textContent = text;
    this.view.announce("notSaved");
    this.view.openDialog("save");
  }

  confirmSaved() {
    this.answers.add(this.offered, true);
    dialog("save").close();
    this.view.drawProgress();
    this.view.announce("saved");
  }

  /** @param {File[]} files */
  async open(files) {
    const lines = [];
    for (const file of files) {
      const read = await readSavedFile(file);
      const count = "events" in read ? this.answers.add(read.events, true) : 0;
      const outcome =
        "events" in read
          ? element("span", {}, this.view.say(count ? "opened" : "nothingNew", { count }))
          : element("strong", {}, this.view.say(read.refusal, { name: read.name ?? "" }));
      lines.push(element("li", {}, element("bdi", { class: "file" }, file.name), " ", outcome));
    }
    byId("opened-files").replaceChildren(...lines);
  }
}
