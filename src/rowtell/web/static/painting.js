// Tokens as elements, and the way between a caret's number and its place among them.

import { el, UNBROKEN_LENGTH } from "./dom.js";
import { isChoice, isList, isText, partsOf, treeOf } from "./tokens.js";

// It starts each run of words, so that the caret has a place between two chips and on each side of an edge.
export const ANCHOR = "\ufeff";
const WORD_TITLES = { name: "The row’s name", it: "The row’s pronoun", its: "The row’s possessive", noun: "What a row is" };

export class Painting {
  #tokens;
  // Each has its text node, and the range of its tokens.
  runs = [];
  // The element of each chip, joint and part, by its token.
  elements = new Map();

  // `look` has the `specimen`, the `positions` of columns, and whether the row `isNamed` before these tokens.
  constructor(root, tokens, { specimen, positions, isNamed, startsSentence }) {
    this.#tokens = tokens;
    const parts = new Map(partsOf(tokens).map((part) => [part.token, part]));
    const opened = [];
    const parents = [new DocumentFragment()];
    let from = 0;
    let isFirst = startsSentence && !isText(tokens[0]);
    const enter = (element) => parents.push(parents.at(-1).appendChild(element));
    const enterItem = (part, start) => {
      const end = [...part.joints, part.close].find((at) => at > start);
      enter(el("span", { class: specimen.lacking(treeOf(tokens.slice(start + 1, end))) && "unsaid" }));
    };
    for (const [at, token] of [...tokens, { type: "end" }].entries()) {
      if (isText(token)) continue;
      const text = new Text(ANCHOR + tokens.slice(from, at).join(""));
      parents.at(-1).append(text);
      this.runs.push({ text, from, to: at });
      isFirst &&= from === at;
      from = at + 1;
      const { type, node } = token;
      if (type === "chip") {
        this.elements.set(token, parents.at(-1).appendChild(chip(node, specimen, positions, isNamed, isFirst)));
        isNamed ||= specimen.names(node);
        isFirst = false;
      } else if (type === "open") {
        const part = parts.get(token);
        opened.push(part);
        enter(partElement(part, tokens, specimen, positions));
        this.elements.set(token, parents.at(-1));
        if (isList(node)) enterItem(part, at);
      } else if (type === "joint") {
        const part = opened.at(-1);
        parents.pop();
        const words = specimen.separator(part.node.kind, at === part.joints.at(-1));
        this.elements.set(token, parents.at(-1).appendChild(el("span", { contenteditable: "false" }, words)));
        enterItem(part, at);
      } else if (type === "close") {
        parents.length -= isList(opened.pop().node) ? 2 : 1;
      }
    }
    root.replaceChildren(parents[0]);
  }

  // The node and offset of a caret.
  point(caret) {
    const { text, from } = this.runs.find(({ to }) => caret <= to);
    return [text, ANCHOR.length + this.#tokens.slice(from, caret).join("").length];
  }

  caret(node, offset) {
    for (const { text, from, to } of this.runs) {
      if (text === node) {
        let [at, length] = [from, ANCHOR.length];
        while (at < to && length < offset) length += this.#tokens[at++].length;
        return at;
      }
      const gap = new Range();
      gap.selectNodeContents(text);
      if (gap.comparePoint(node, offset) < 0) return from;
      gap.collapse();
      gap.setEnd(node, offset);
      if (!gap.toString()) return to;
    }
    return this.#tokens.length;
  }
}

function chip(node, specimen, positions, isNamed, isFirst) {
  const text = specimen.text(node, isNamed);
  if (node.kind !== "cell") {
    const word = isFirst ? text.replace(/^.(?!\p{Lu})/u, (letter) => letter.toUpperCase()) : text;
    const isName = node.kind === "name" || (!isNamed && node.kind !== "noun");
    return el("mark", { class: isName ? "chip" : "chip word", contenteditable: "false", title: WORD_TITLES[node.kind] }, word);
  }
  const attributes = { contenteditable: "false", title: node.column, "data-column": positions.get(node.column) };
  return el(
    "mark",
    { ...attributes, class: `chip ${!text ? "blank" : text.length <= UNBROKEN_LENGTH ? "short" : ""}` },
    text ?? node.column,
  );
}

function partElement({ token, node, open, close }, tokens, specimen, positions) {
  const inside = isList(node) ? [] : treeOf(tokens.slice(open + 1, close));
  const isUnsaid =
    node.kind === "optional" ? specimen.lacking(inside) : node.kind === "yes" && specimen.pick(node) !== token.shown;
  const classes = ["part", node.kind, isChoice(node) && "choice", isUnsaid && "unsaid", close === open + 1 && "hollow"];
  const about = {
    yes: { "data-column": positions.get(node.column), title: node.column },
    optional: { title: "Not said where its cell is blank" },
  };
  return el("span", { class: classes.filter(Boolean).join(" "), ...about[node.kind] });
}
