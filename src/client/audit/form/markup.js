// Shows the italics, subscripts, entities and MathML that publishers leave in titles and abstracts.
//
// The browser never parses a record. A tag that is on a list below, and is closed, picks an element
// for us to make. Any other tag stays in sight as text, so "a<b and c>d" loses nothing.

import { element } from "./dom.js";

/** The element that stands for each tag of HTML or JATS, and those tags. */
const PROSE_TAGS = byTag({
  i: "i em italic",
  b: "b strong bold",
  u: "u underline",
  sub: "sub inf",
  sup: "sup",
  br: "br break",
  "span.small-caps": "sc scp",
  "span.paragraph": "p sec abstract list list-item ul ol li",
  "b.paragraph": "title h1 h2 h3 h4 h5 h6",
  span: "span roman monospace inline-formula disp-formula formula alternatives tex tex-math",
});

const MATHML = "http://www.w3.org/1998/Math/MathML";
const MATH_TEXT_TAGS = new Set(["mi", "mn", "mo", "ms", "mtext", "annotation"]);
const MATH_TAGS = new Set([
  ...MATH_TEXT_TAGS,
  ...`math semantics mrow mstyle mpadded mphantom menclose mfenced mspace mfrac msqrt mroot msub
      msup msubsup munder mover munderover mmultiscripts mprescripts none mtable mtr
      mtd`.split(/\s+/),
]);

/** The only attributes that are copied, and the values that each may have. */
const MATH_ATTRIBUTES = {
  mathvariant: /^(normal|bold|italic|bold-italic)$/,
  stretchy: /^(true|false)$/,
  accent: /^(true|false)$/,
  accentunder: /^(true|false)$/,
  linethickness: /^0[a-z]{0,2}$/,
  width: /^[01]?(\.\d+)?em$/,
};

/** Chromium has none of these alphabets, but an entity such as &Ropf; names each letter of them. */
const ALPHABET_SUFFIXES = new Map([
  ["double-struck", "opf"],
  ["script", "scr"],
  ["fraktur", "fr"],
]);

/** Real formulas nest some twenty deep, and thousands of levels would crash the tab. */
const DEEPEST_NESTING = 100;

const ENTITY = /&(?:amp;)*(#\d{1,7}|#x[\da-f]{1,6}|[a-z][a-z\d]{1,31});/gi;
const ATTRIBUTE = /\s+([\w:.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([\w.-]+))/g;
const TAG = new RegExp(
  `<(?<end>/)?(?:\\w+:)?(?<name>[a-z][\\w-]*)(?<attributes>(?:${ATTRIBUTE.source})*)\\s*(?<empty>/)?>`,
  "gi",
);

/**
 * @typedef {Node | string} Piece
 * @typedef {{name: string, source: string, attributes: string, pieces: Piece[]}} OpenTag
 */

/**
 * @param {Record<string, string>} tagsOf
 * @returns {Map<string, string>}
 */
function byTag(tagsOf) {
  return new Map(
    Object.entries(tagsOf).flatMap(([made, tags]) => tags.split(" ").map((tag) => [tag, made])),
  );
}

/**
 * The browser knows the 2,000 names of entities. This is the one way to its parser that the page's
 * policy leaves open, and nothing but a name passes. In an attribute, an unknown name stays whole.
 */
const ENTITY_RULES = {
  createHTML: (/** @type {string} */ name) => `<p title="&${name.replace(/[^#\w]/g, "")};">`,
};
/** @type {typeof ENTITY_RULES} */
const entityPolicy =
  Reflect.get(window, "trustedTypes")?.createPolicy("entity", ENTITY_RULES) ?? ENTITY_RULES;

/**
 * Records are often escaped twice, as in "&amp;lt;".
 * @param {string} text
 * @returns {string}
 */
function decodeEntities(text) {
  const template = document.createElement("template");
  return text.replace(ENTITY, (_, name) => {
    template.innerHTML = entityPolicy.createHTML(name);
    return template.content.firstElementChild?.getAttribute("title") ?? "";
  });
}

/**
 * @param {Piece} piece
 * @returns {piece is Element}
 */
function isMath(piece) {
  return piece instanceof Element && piece.namespaceURI === MATHML;
}

/**
 * @param {string} name
 * @param {Piece[]} pieces
 * @returns {Element}
 */
function mathElement(name, pieces) {
  const made = document.createElementNS(MATHML, name);
  for (const piece of pieces) {
    if (MATH_TEXT_TAGS.has(name) || isMath(piece)) {
      made.append(piece);
    } else if (typeof piece !== "string" || piece.trim()) {
      // A browser draws no text that stands directly in a formula.
      made.append(mathElement("mtext", [piece]));
    }
  }
  return made;
}

/**
 * Browsers have dropped mfenced, which publishers still use for brackets.
 * @param {Element} row
 * @param {Map<string, string>} attributes
 */
function addFences(row, attributes) {
  const separators = [...(attributes.get("separators") ?? ",").replace(/\s/g, "")];
  [...row.children].slice(1).forEach((child, i) => {
    child.before(mathElement("mo", [separators[Math.min(i, separators.length - 1)] ?? ""]));
  });
  row.prepend(mathElement("mo", [attributes.get("open") ?? "("]));
  row.append(mathElement("mo", [attributes.get("close") ?? ")"]));
}

/**
 * @param {OpenTag} tag
 * @returns {Element}
 */
function makeMath({ name, attributes, pieces }) {
  const given = new Map(
    [...attributes.matchAll(ATTRIBUTE)].map(([, key, ...value]) => [key, value.join("")]),
  );
  const made = mathElement(name === "mfenced" ? "mrow" : name, pieces);
  const suffix = ALPHABET_SUFFIXES.get(given.get("mathvariant") ?? "");

  for (const [key, allowed] of Object.entries(MATH_ATTRIBUTES)) {
    const value = given.get(key);
    if (value && allowed.test(value)) {
      made.setAttribute(key, value);
    }
  }
  if (name === "mfenced") {
    addFences(made, given);
  } else if (name === "mi" && suffix && /^[a-z]$/i.test(made.textContent)) {
    made.textContent = decodeEntities(`&${made.textContent}${suffix};`);
  }
  return made;
}

/**
 * @param {OpenTag} tag
 * @returns {Element}
 */
function makeElement(tag) {
  const [name, style] = PROSE_TAGS.get(tag.name)?.split(".") ?? [];
  return name ? fill(element(name, style ? { class: style } : {}), tag.pieces) : makeMath(tag);
}

/**
 * @template {ParentNode} T
 * @param {T} parent
 * @param {Piece[]} pieces
 * @returns {T}
 */
function fill(parent, pieces) {
  for (const piece of pieces) {
    // A formula cannot wrap, so it gets a box that scrolls if the screen is too narrow for it.
    const isFormula = isMath(piece);
    const formula = isFormula && piece.localName !== "math" ? mathElement("math", [piece]) : piece;
    parent.append(isFormula ? element("span", { class: "formula" }, formula) : piece);
  }
  return parent;
}

/**
 * Entities are decoded first, because many records have their tags escaped too.
 * @param {string} record
 * @returns {DocumentFragment}
 */
export function renderMarkup(record) {
  const text = decodeEntities(record);
  /** @type {OpenTag[]} the first stands for the whole text */
  const open = [{ name: "", source: "", attributes: "", pieces: [] }];
  const add = (/** @type {Piece} */ piece) => open[open.length - 1].pieces.push(piece);
  const takeInnermost = () => /** @type {OpenTag} */ (open.pop());
  const giveUpBeyond = (/** @type {number} */ depth) => {
    for (const unclosed of open.splice(depth + 1)) {
      [unclosed.source, ...unclosed.pieces].forEach(add);
    }
  };
  let read = 0;

  for (const found of text.matchAll(TAG)) {
    const { end, empty, attributes, name: spelled } = found.groups ?? {};
    const name = spelled.toLowerCase();
    const tag = { name, source: found[0], attributes, pieces: [] };
    const isAllowed = PROSE_TAGS.has(name) || MATH_TAGS.has(name);
    const depth = end ? open.map((each) => each.name).lastIndexOf(name) : -1;

    add(text.slice(read, found.index));
    read = found.index + tag.source.length;
    if (depth > 0) {
      giveUpBeyond(depth);
      add(makeElement(takeInnermost()));
    } else if (end || !isAllowed || open.length > DEEPEST_NESTING) {
      add(tag.source);
    } else if (empty || name === "br") {
      add(makeElement(tag));
    } else {
      open.push(tag);
    }
  }
  add(text.slice(read));
  giveUpBeyond(0);
  return fill(document.createDocumentFragment(), open[0].pieces);
}
