// The row that the sentences are shown with: what stands for each part, and which parts it lets be said.

import { isChoice, isText } from "./tokens.js";

const ORDINARY_WORDS = { name: "the row’s name", it: "it", its: "its", noun: "entry" };

export class Specimen {
  #columns;
  #words;
  #separators;

  // `plan` gives the plan as it is now.
  constructor(row, { columns = [], words = {}, separators = {} }, plan) {
    Object.assign(this, { row, plan });
    this.#columns = new Map(columns);
    this.#words = { ...ORDINARY_WORDS, ...words };
    this.#separators = { comma: [", ", ", "], space: [" ", " "], and: [", ", " and "], or: [", ", " or "], ...separators };
  }

  // With `text`, `answer`, `is_one`, and a `sentence` that says the column alone.
  column(name) {
    return this.#columns.get(name) ?? {};
  }

  separator(kind, isLast) {
    return this.#separators[kind][Number(isLast)];
  }

  // Until a row has been named, its name stands for its pronoun.
  text({ kind, column }, isNamed) {
    if (kind === "cell") return this.column(column).text;
    if (isNamed || kind === "noun" || kind === "name") return this.#words[kind];
    return this.#words.name + (kind === "its" ? "'s" : "");
  }

  names({ kind, column }) {
    return kind === "cell" ? this.plan().subject.includes(column) : ["name", "it", "its"].includes(kind);
  }

  // The side of a choice that this row takes.
  pick(node, isNamed = true) {
    if (node.kind === "repeat") return Number(isNamed);
    if (node.kind === "plural") return this.#words.plural === "yes" ? 0 : 1;
    if (node.kind === "one") return this.column(node.column).is_one ? 0 : 1;
    if (node.kind === "yes") return this.column(node.column).answer === false ? 1 : 0;
    return Math.max(
      0,
      node.sides.findIndex((side) => !this.lacking(side)),
    );
  }

  // The column for want of which a tree is not said in this row.
  lacking(tree) {
    for (const node of tree.filter((one) => !isText(one) && one.kind !== "optional")) {
      const isOpen = node.kind === "yes" && node.sides.some((side) => !side.length);
      const isBlank = node.column && (!this.column(node.column).text || this.plan().skip.includes(node.column));
      if (isBlank && !isOpen && this.#columns.has(node.column)) return node.column;
      const sides = isChoice(node) ? [node.sides[this.pick(node)]] : (node.sides ?? []);
      const lacks = sides.map((side) => this.lacking(side));
      if (lacks.length && lacks.every(Boolean)) return lacks[0];
    }
    return null;
  }
}
