// What the browser keeps for one coder of one audit. A copy in memory carries on if it keeps nothing.

import { contents } from "./contents.js";

/** A browser may give all local files one storage. Forms of version 1.1 used the same prefix. */
const PREFIX = JSON.stringify([
  "metacan-audit",
  contents.identity,
  contents.coder,
  contents.is_adjudication,
]);

export class Shelf {
  constructor() {
    /** @type {Map<string, string>} each value as JSON */
    this.texts = new Map();
    /** @type {Set<string>} the names whose latest value the browser has refused */
    this.refused = new Set();
    this.write("opened", Date.now());
  }

  get isKept() {
    return this.refused.size === 0;
  }

  /**
   * @template T
   * @param {string} name
   * @param {T} otherwise
   * @returns {T}
   */
  read(name, otherwise) {
    try {
      return JSON.parse(this.texts.get(name) ?? "null") ?? otherwise;
    } catch {
      return otherwise;
    }
  }

  /**
   * @param {string} name
   * @param {unknown} value
   */
  write(name, value) {
    const text = JSON.stringify(value);
    this.texts.set(name, text);
    try {
      localStorage.setItem(PREFIX + name, text);
      this.refused.delete(name);
    } catch {
      this.refused.add(name);
    }
  }

  /**
   * @param {string} kind
   * @returns {string[]} the names that begin with that word
   */
  names(kind) {
    return [...this.texts.keys()].filter((name) => name.startsWith(`${kind} `));
  }

  /** Take in what other tabs wrote, and put back what the browser has lost or refused. */
  synchronize() {
    const missing = new Set(this.texts.keys());
    for (const [key, text] of storedEntries()) {
      const name = key.slice(PREFIX.length);
      if (key.startsWith(PREFIX) && !this.refused.has(name)) {
        this.texts.set(name, text);
        missing.delete(name);
      }
    }
    for (const name of missing) {
      this.write(name, this.read(name, null));
    }
  }
}

/** @returns {[string, string][]} nothing, in a browser that forbids storage */
function storedEntries() {
  try {
    return Object.entries(localStorage);
  } catch {
    return [];
  }
}
