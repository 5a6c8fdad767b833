// The plan's sentences, each a line to type over.

import { $, el, redraw } from "./dom.js";
import { Line } from "./line.js";
import { nodesIn, withSentences } from "./plan.js";
import { treeOf } from "./tokens.js";
import { toolsFor } from "./tools.js";

export class Sentences {
  element = el("div");
  #wording;
  #specimen;
  #positions;
  #lines = [];
  #active = null;
  #tools = el("div", { class: "tools", role: "group", "aria-label": "Tools for this sentence" });

  // `specimen` gives the row that is on show.
  constructor(wording, specimen) {
    this.#wording = wording;
    this.#specimen = specimen;
    this.#positions = new Map(wording.upload.table.columns.map((name, position) => [name, position]));
  }

  get #trees() {
    return this.#wording.plan.sentences;
  }

  // Lay the lines out afresh, as the row on show says them.
  draw() {
    const hadFocus = this.element.contains(document.activeElement) && !document.activeElement.dataset.key;
    const caret = this.#lines[this.#active]?.caret;
    const active = Math.min(this.#active, this.#trees.length - 1);
    this.#active = null;
    this.#lines = this.#trees.map((tree, index) => this.#line(tree, index));
    const add = el("button", { class: "plain", "data-key": "add", click: () => this.#add(this.#trees.length) }, "Add a sentence");
    redraw(
      this.element,
      this.#lines.map((line, index) => this.#section(line, index)),
      add,
    );
    this.#remark();
    if (hadFocus) this.#lines[active]?.focus(caret);
  }

  // Show other cells or formats, and leave the caret where it is.
  paint() {
    for (const line of this.#lines) line.paint();
    this.#remark();
  }

  // Put the caret just after a column's value, and then on by some characters. With no column, count from the start.
  // The `typed` characters go in there. Gives whether any sentence says the column.
  focusOn(name, further, typed) {
    const specimen = this.#specimen();
    const isSubject = this.#wording.plan.subject.includes(name);
    const says = ({ type, node }) => type === "chip" && (node.column === name || (isSubject && specimen.names(node)));
    const chooses = ({ type, node }) => type === "close" && node.kind === "yes" && node.column === name;
    const carets = this.#lines.map(({ tokens }) =>
      name === null ? 0 : tokens.some(says) ? tokens.findIndex(says) + 1 : tokens.findIndex(chooses),
    );
    const index = carets.findIndex((caret) => caret >= 0);
    if (index < 0) return false;
    const [line, next] = this.#lines.slice(index);
    let caret = carets[index];
    while (further > 0 && caret < line.tokens.length) further -= line.shownLength(caret++);
    const [target, place] = further > 0 && next ? [next, further - 1] : [line, caret];
    target.focus(place);
    if (typed.length) target.replace(typed, true);
    return true;
  }

  #line(tree, index) {
    const look = () => {
      const specimen = this.#specimen();
      const isNamed =
        !this.#wording.plan.repeat_subject &&
        this.#trees
          .slice(0, index)
          .flatMap(nodesIn)
          .some((node) => specimen.names(node));
      return { specimen, positions: this.#positions, isNamed, startsSentence: true };
    };
    const changed = (next, isTyped) => {
      this.#change(this.#trees.with(index, next), { typing: isTyped && `sentence ${index}`, by: this });
      this.#remark();
    };
    return new Line(tree, {
      label: `Sentence ${index + 1}`,
      look,
      changed,
      moved: (line) => this.#follow(line, index),
      entered: () => this.#add(index + 1),
    });
  }

  #section(line, index) {
    const name = `sentence ${index + 1}`;
    const button = (sign, label, key, isOff, click) =>
      el(
        "button",
        {
          class: "plain",
          "aria-label": label,
          title: label,
          "aria-disabled": isOff && "true",
          "data-key": key,
          click: () => isOff || click(),
        },
        sign,
      );
    const move = (step) => () => {
      this.#change(this.#trees.toSpliced(index, 1).toSpliced(index + step, 0, this.#trees[index]));
      $(`[data-key="move${step}:${index + step}"]`, this.element).focus();
    };
    const remove = () => {
      this.#change(this.#trees.toSpliced(index, 1));
      (this.#lines[index] ?? this.#lines.at(-1) ?? $("button", this.element)).focus();
    };
    const moves = [
      button("↑", `Move ${name} up`, `move-1:${index}`, index === 0, move(-1)),
      button("↓", `Move ${name} down`, `move1:${index}`, index === this.#trees.length - 1, move(1)),
      button("×", `Delete ${name}`, `delete:${index}`, false, remove),
    ];
    const head = el("header", {}, el("h3", { class: "caps" }, name), el("span", { class: "moves" }, moves));
    return el("section", { class: "sentence-card" }, head, line.element, el("p", { class: "remark" }));
  }

  #change(trees, options = {}) {
    this.#wording.edit(withSentences(this.#wording.plan, trees), { chosen: "sentences", ...options });
  }

  #add(index) {
    this.#change(this.#trees.toSpliced(index, 0, []));
    this.#lines[index].focus();
  }

  #follow(line, index) {
    if (!line.element.isConnected) return;
    if (index !== this.#active) {
      this.#lines[this.#active]?.rest();
      this.#lines[index].element.after(this.#tools);
      this.#active = index;
    }
    const split = (trees) => {
      this.#change(this.#trees.toSpliced(index, 1, ...trees));
      this.#lines[index + 1].focus(0);
    };
    redraw(
      this.#tools,
      toolsFor(line, { wording: this.#wording, specimen: this.#specimen(), split: line === this.#lines[index] && split }),
    );
  }

  #remark() {
    for (const { element, tokens } of this.#lines) {
      const lacking = this.#specimen().lacking(treeOf(tokens));
      const why = this.#wording.plan.skip.includes(lacking)
        ? `Not said, since ${lacking} is left out.`
        : `Not said in this row, where ${lacking} is blank.`;
      $(".remark", element.parentNode).textContent = lacking ? `${why} Make that part optional to keep the rest.` : "";
    }
  }
}
