// A sentence to type over. The browser never edits it: each key changes the tokens, which are then painted again.

import { afterPress, el } from "./dom.js";
import { withValueMoved } from "./moving.js";
import { ANCHOR, Painting } from "./painting.js";
import * as edit from "./tokens.js";

const CLIPBOARD_TYPE = "application/x-rowtell+json";
const STEPS = { ArrowLeft: -1, ArrowRight: 1 };
const MOVES = { ArrowUp: -1, ArrowDown: 1 };
const lineOf = new WeakMap();

document.addEventListener("selectionchange", () => lineOf.get(document.activeElement)?.followSelection());

export class Line {
  #options;
  #box;
  #sides;
  #painting;
  #ends = [0, 0];
  #isComposing = false;
  // The token of each choice around the caret, with the `element` and `lines` of its other sides.
  #choices = new Map();

  // `look` gives what Painting needs. `changed` takes the new tree and whether it was typed; `moved` takes a line.
  constructor(tree, options) {
    this.#options = options;
    this.tokens = this.#tokensOf(tree);
    this.#ends = [this.tokens.length, this.tokens.length];
    this.#box = el("div", {
      class: "field",
      contenteditable: "true",
      role: "textbox",
      autocapitalize: "none",
      "aria-label": options.label,
      beforeinput: (event) => this.#type(event),
      // Some phones delete a letter even when told not to.
      input: () => this.paint(),
      keydown: (event) => this.#press(event),
      click: ({ target }) => this.#click(target),
      focus: () => this.select(...this.#ends),
      copy: (event) => this.#copy(event),
      cut: (event) => this.#copy(event) && this.replace([]),
      paste: (event) => this.#paste(event),
      compositionstart: () => this.#startComposing(),
      compositionend: () => this.#endComposing(),
    });
    this.#sides = el("div", { class: "sides" });
    this.element = el("div", { class: "line" }, this.#box, this.#sides);
    lineOf.set(this.#box, this);
    this.paint();
  }

  get caret() {
    return this.#ends[1];
  }

  get range() {
    return this.#ends.toSorted((one, other) => one - other);
  }

  // How many characters a token shows.
  shownLength(at) {
    const token = this.tokens[at];
    if (edit.isText(token)) return token.length;
    return ["chip", "joint"].includes(token.type) ? this.#painting.elements.get(token).textContent.length : 0;
  }

  paint() {
    if (this.#isComposing) return;
    this.#painting = new Painting(this.#box, this.tokens, this.#options.look());
    for (const { lines } of this.#choices.values()) for (const line of lines) line.paint();
    if (document.activeElement === this.#box) this.select(...this.#ends);
  }

  focus(caret = this.caret) {
    this.#ends = [caret, caret].map((at) => Math.min(at, this.tokens.length));
    this.#box.focus();
    this.select(...this.#ends);
  }

  select(anchor, head = anchor) {
    this.#keep(anchor, head);
    getSelection().setBaseAndExtent(...this.#painting.point(this.#ends[0]), ...this.#painting.point(this.#ends[1]));
  }

  followSelection() {
    const { anchorNode, anchorOffset, focusNode, focusOffset } = getSelection();
    if (this.#isComposing || !this.#box.contains(anchorNode) || !this.#box.contains(focusNode)) return;
    this.#keep(this.#painting.caret(anchorNode, anchorOffset), this.#painting.caret(focusNode, focusOffset));
  }

  // Hide the other sides of choices, once the caret has gone elsewhere.
  rest() {
    this.#showChoices([]);
  }

  apply({ tokens, caret }, isTyped = false) {
    this.tokens = tokens;
    this.#ends = [caret, caret];
    this.paint();
    this.focus();
    this.#changed(isTyped);
  }

  replace(added, isTyped = false, range = this.range) {
    const { tokens, caret } = edit.inserted(edit.removed(this.tokens, range), range[0], added);
    this.apply(range[0] < range[1] ? edit.pruned(tokens, caret) : { tokens, caret }, isTyped);
  }

  // The line with the caret's value said earlier (-1) or later (1), if it can be.
  afterMove(step) {
    return withValueMoved(this.tokens, this.caret, step, this.#options.look().startsSentence);
  }

  move(step) {
    const next = this.afterMove(step);
    if (next) this.apply(next);
  }

  #tokensOf(tree) {
    const { specimen, isNamed } = this.#options.look();
    return edit.tokensOf(tree, (node) => specimen.pick(node, isNamed));
  }

  #keep(anchor, head) {
    this.#ends = anchor === head ? [anchor, head].map((at) => edit.settled(this.tokens, at)) : [anchor, head];
    afterPress(() => {
      if (document.activeElement !== this.#box) return;
      const parts = edit.around(this.tokens, this.caret);
      for (const [token, element] of this.#painting.elements)
        element.classList.toggle(
          "current",
          parts.some((part) => part.token === token),
        );
      this.#showChoices(parts.filter(({ node }) => edit.isChoice(node)).map(({ token }) => token));
      this.#options.moved(this);
    });
  }

  #type(event) {
    if (this.#isComposing) return;
    event.preventDefault();
    this.followSelection();
    const { inputType, data, dataTransfer } = event;
    const step = { deleteContentBackward: -1, deleteContentForward: 1 }[inputType];
    const [target] = event.getTargetRanges();
    const targeted = () => ["start", "end"].map((end) => this.#painting.caret(target[`${end}Container`], target[`${end}Offset`]));
    if (step && this.#ends[0] === this.#ends[1]) this.apply(edit.erased(this.tokens, this.caret, step), true);
    else if (step) this.replace([], true);
    else if (inputType === "insertText") this.replace(edit.characters(data ?? ""), true);
    else if (inputType === "insertReplacementText")
      this.replace(edit.characters(dataTransfer.getData("text/plain")), false, targeted());
    else if (/^delete(Word|SoftLine|HardLine)/.test(inputType)) this.replace([], true, targeted());
    else if (inputType === "insertParagraph") this.#options.entered?.();
  }

  #press(event) {
    const step = (event.altKey ? MOVES : STEPS)[event.key];
    if (!step || event.ctrlKey || event.metaKey || event.isComposing) return;
    event.preventDefault();
    this.followSelection();
    if (event.altKey) return this.move(step);
    const [anchor, head] = this.#ends;
    if (event.shiftKey) this.select(anchor, edit.stepped(this.tokens, head, step));
    else this.select(anchor === head ? edit.stepped(this.tokens, head, step) : this.range[step < 0 ? 0 : 1]);
  }

  #click(target) {
    const at = this.tokens.findIndex((token) => token.type === "chip" && this.#painting.elements.get(token) === target);
    if (at >= 0 && !getSelection().toString().includes(ANCHOR)) this.focus(at + 1);
  }

  #copy(event) {
    event.preventDefault();
    this.followSelection();
    event.clipboardData.setData("text/plain", getSelection().toString().replaceAll(ANCHOR, ""));
    event.clipboardData.setData(CLIPBOARD_TYPE, JSON.stringify(edit.treeOf(edit.sliced(this.tokens, this.range))));
    return true;
  }

  #paste(event) {
    event.preventDefault();
    this.followSelection();
    const tree = event.clipboardData.getData(CLIPBOARD_TYPE);
    this.replace(this.#tokensOf(tree ? JSON.parse(tree) : [event.clipboardData.getData("text/plain")]));
  }

  // An input method, as on a phone, cannot be kept from writing. Its words are read back once it is done.
  #startComposing() {
    this.followSelection();
    if (this.#ends[0] !== this.#ends[1]) this.replace([], true);
    this.select(this.caret);
    this.#isComposing = true;
  }

  #endComposing() {
    this.#isComposing = false;
    for (const { text, from, to } of this.#painting.runs) {
      const [old, now] = [this.tokens.slice(from, to), edit.characters(text.data.replaceAll(ANCHOR, ""))];
      if (old.join("") === now.join("")) continue;
      let [head, tail] = [0, 0];
      const most = Math.min(old.length, now.length);
      while (head < most && old[head] === now[head]) head++;
      while (head + tail < most && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
      return this.replace(now.slice(head, now.length - tail), true, [from + head, to - tail]);
    }
    this.paint();
  }

  // `from` is the choice whose other side was edited, if one was.
  #changed(isTyped, from) {
    for (const [token, { element }] of this.#choices)
      if (token !== from && token.node.kind === "repeat" && this.tokens.includes(token))
        element.replaceWith(this.#otherSides(token));
    this.#options.changed(edit.treeOf(this.tokens), isTyped);
  }

  #showChoices(choices) {
    if (choices.length === this.#choices.size && choices.every((token) => this.#choices.has(token))) return;
    this.#choices.clear();
    this.#sides.replaceChildren(...choices.map((token) => this.#otherSides(token)));
  }

  #otherSides(token) {
    const now = () => {
      const { open, close } = edit.partsOf(this.tokens).find((part) => part.token === token);
      return edit.treeOf(this.tokens.slice(open, close + 1))[0];
    };
    const lines = [];
    const line = (side, index) => {
      const label = sideName(token.node, index);
      const changed = (tree, isTyped) => {
        token.node = { ...token.node, sides: now().sides.with(index, tree) };
        this.#changed(isTyped, token);
      };
      const look = () => ({ ...this.#options.look(), isNamed: true, startsSentence: false });
      lines.push(new Line(side, { label, look, changed, moved: this.#options.moved }));
      return [el("p", { class: "when" }, label), lines.at(-1).element];
    };
    const others = now().sides.map((side, index) => index !== token.shown && line(side, index));
    const shown = token.node.kind !== "repeat" && `${sideName(token.node, token.shown)}: the marked words above`;
    const element = el("div", {}, shown && el("p", { class: "when" }, shown), others);
    this.#choices.set(token, { element, lines });
    return element;
  }
}

function sideName({ kind, column, sql }, index) {
  if (kind === "yes" && sql) return index ? "Otherwise" : `If ${column}`;
  if (kind === "yes") return `If ${column} is ${index ? "no" : "yes"}`;
  if (kind === "one") return `If ${column} is ${index ? "not 1" : "1"}`;
  if (kind === "repeat") return `Said instead if the row is ${index ? "already named" : "named here"}`;
  if (kind === "plural") return index ? "For one" : "For several";
  return kind === "first"
    ? index
      ? `Where those are blank${index > 1 ? ` too (${index + 1})` : ""}`
      : "Where its cells are filled"
    : `Wording ${index + 1}`;
}
