// What `rowtell check` finds in the whole table, and the wording that its planner was unsure of.

import { counted, el, number, quoted, redraw } from "./dom.js";
import { withColumn } from "./plan.js";
import { group } from "./settings.js";

const PAUSE_MS = 700;
const MOST_LISTED = 4;
const MESSAGES = {
  never_said: ({ column }) => `${column} is never said.`,
  always_dropped: ({ sentence }) => `Sentence ${sentence + 1} is never said. Make what may be blank optional.`,
  plain: ({ column, sentence }) => `${column} is said plainly where sentence ${sentence + 1} leaves it out.`,
  unmapped: ({ column }) => `Some codes of ${column} have no words`,
  misfit: ({ column }) => `Some cells of ${column} do not fit its wording`,
  uncomputed: ({ column }) => `“${column}” cannot be worked out in some rows.`,
  doubled: ({ sentence }) => `Sentence ${sentence + 1} doubles a word or sign`,
};

const some = (texts) => quoted(texts.slice(0, MOST_LISTED)) + (texts.length > MOST_LISTED ? ", …" : "");

export class Findings {
  element = el("div", { id: "findings" });
  #wording;
  #showRow;
  #found = null;
  #doubtful = [];
  #timer;
  #asking = new AbortController();

  // `showRow` takes a row's number.
  constructor(wording, showRow) {
    this.#wording = wording;
    this.#showRow = showRow;
  }

  // Every row is read for it, so it waits for a pause in the typing.
  ask(delay = PAUSE_MS) {
    this.stop();
    const { signal } = (this.#asking = new AbortController());
    this.#timer = setTimeout(async () => {
      // A fault in the plan is reported with the rows.
      const found = await this.#wording.upload.ask("findings", { plan: this.#wording.plan }, signal).catch(() => null);
      if (signal.aborted) return;
      this.#found = found;
      this.#draw();
    }, delay);
  }

  stop() {
    clearTimeout(this.#timer);
    this.#asking.abort();
  }

  showDoubts(columns) {
    if (JSON.stringify(columns) === JSON.stringify(this.#doubtful)) return;
    this.#doubtful = columns;
    this.#draw();
  }

  #draw() {
    const doubts = this.#doubtful.length > MOST_LISTED ? [this.#doubtful] : this.#doubtful.map((name) => [name]);
    const items = [
      ...(this.#found ?? []).map((finding, at) => this.#finding(finding, at)),
      ...doubts.map((names) => this.#doubt(names)),
    ];
    const none =
      this.#found &&
      el("p", { class: "quiet" }, `No fault was found in ${counted(this.#wording.upload.table.row_count, "row")}.`);
    redraw(this.element, group("To check", items.length ? el("ul", { class: "findings" }, items) : none));
  }

  #finding(finding, at) {
    const { kind, message, cells, count, rows } = finding;
    const [row = 1] = rows;
    const show = el(
      "button",
      { class: "plain", "data-key": `finding:${at}`, click: () => this.#showRow(row) },
      `Show row ${number(row)}`,
    );
    const text = (MESSAGES[kind]?.(finding) ?? message) + (cells.length ? `: ${some(cells)}.` : "");
    return el("li", {}, el("p", {}, text, count > 1 && ` In ${counted(count, "row")}.`), show);
  }

  #doubt(names) {
    const settled = (plan, name) => withColumn(plan, name, { review: undefined });
    const click = () => this.#wording.edit(names.reduce(settled, this.#wording.plan));
    return el(
      "li",
      {},
      el("p", {}, `Check the words for ${names.length > 1 ? `${names.length} columns: ` : ""}${some(names)}`),
      el("button", { class: "plain", click }, "They are right"),
    );
  }
}
