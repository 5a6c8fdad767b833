// One page of rows beside their descriptions. Pointing at a value lights its cell, and the reverse.

import { $, $$, byKey, el, number, patch } from "./dom.js";
import { columnOf } from "./plan.js";

const REASONS = {
  missing: "missing",
  index: "it only numbers the rows",
  duplicate: "it repeats another column",
  skipped: "you left it out",
  not_chosen: "the model did not choose it",
};
const STEPS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
const UNBROKEN_LENGTH = 12;
const NUMERIC = /^[^\p{L}\d]{0,3}\d[\d.,\s]*%?$/u;

export class Grid {
  #table;
  #names = [];
  // The one cell that Tab stops at.
  #stop = null;

  // `choose` is called with a row's number and a column's name, or null, when one is clicked or entered.
  constructor(table, choose) {
    this.#table = table;
    const chooseAt = (target) => {
      const { row } = target.closest("tr")?.dataset ?? {};
      choose(row ? Number(row) : null, this.#names[target.closest("[data-column]")?.dataset.column] ?? null);
    };
    document.addEventListener("mouseover", ({ target }) => {
      light(target);
      if (target.matches("#grid mark[data-column]")) reveal($("td.lit", table));
    });
    new ResizeObserver(() => table.classList.toggle("wide", table.offsetWidth > table.parentNode.clientWidth + 1)).observe(table);
    table.addEventListener("click", ({ target }) => getSelection().isCollapsed && chooseAt(target));
    table.addEventListener("focusin", ({ target }) => this.#stopAt(target));
    document.addEventListener("focusin", ({ target }) => light(target));
    table.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && !STEPS[event.key]) return;
      event.preventDefault();
      if (event.key === "Enter") chooseAt(event.target);
      else this.#step(event.target, STEPS[event.key]);
    });
  }

  draw(names, { rows, descriptions }, plan) {
    this.#names = names;
    const columns = names.map((name, position) => ({
      name,
      position,
      isDoubtful: Boolean(plan && columnOf(plan, name).review && !plan.subject.includes(name) && !plan.skip.includes(name)),
      isNumeric: rows.some((row) => NUMERIC.test(row[position])) && rows.every((row) => row[position].length < 4 || NUMERIC.test(row[position])),
    }));
    const byName = new Map(columns.map((column) => [column.name, column]));
    const heading = ({ name, position, isDoubtful, isNumeric }) =>
      el("th", { scope: "col", "data-column": position, title: name, class: classes({ doubtful: isDoubtful, numeric: isNumeric }) }, el("bdi", {}, name));
    patch(this.#table, [
      el("thead", {}, el("tr", {}, el("th", { class: "number" }, "Row"), columns.map(heading), el("th", { class: "text" }, "Description"))),
      el("tbody", {}, descriptions.map((record, index) => rowOf(record, rows[index], index, columns, byName))),
    ]);
    this.#stopAt((this.#stop && byKey(this.#stop, this.#table)) ?? $("td", this.#table));
    light(document.activeElement);
  }

  #stopAt(cell) {
    if (!cell?.dataset.key) return;
    $('[tabindex="0"]', this.#table)?.setAttribute("tabindex", -1);
    cell.tabIndex = 0;
    this.#stop = cell.dataset.key;
  }

  #step(cell, [down, across]) {
    const [row, column] = cell.dataset.key.split(",").map(Number);
    byKey(`${row + down},${column + across}`, this.#table)?.focus();
  }
}

function rowOf(record, cells, index, columns, byName) {
  const reasons = new Map(record.omitted.map(({ column, reason }) => [column, reason]));
  const cell = ({ name, position, isNumeric }) => {
    const reason = reasons.get(name);
    const title = [cells[position].slice(0, 500), reason && `Not said: ${REASONS[reason]}`].filter(Boolean).join("\n");
    const place = { "data-column": position, "data-name": name, "data-key": `${index},${position}`, tabindex: -1 };
    const attributes = { ...place, title, class: classes({ omitted: reason, numeric: isNumeric }), "data-reason": reason };
    return el("td", attributes, el("bdi", {}, cells[position]));
  };
  const text = { class: "text", "data-key": `${index},${columns.length}`, tabindex: -1 };
  return el(
    "tr",
    { "data-row": record.row },
    el("th", { class: "number", scope: "row" }, number(record.row)),
    columns.map(cell),
    el("td", text, marked(record, byName)),
  );
}

function marked({ text, spans }, byName) {
  const points = Array.from(text); // offsets count code points
  const pieces = [];
  let done = 0;
  for (const { column, start, end } of spans.toSorted((one, other) => one.start - other.start)) {
    if (start < done || start === end) continue;
    const { position, isDoubtful } = byName.get(column) ?? {};
    const look = classes({ doubtful: isDoubtful, short: end - start <= UNBROKEN_LENGTH });
    const attributes = { "data-column": position, title: column ?? "The table’s title", class: look };
    pieces.push(points.slice(done, start).join(""), el("mark", attributes, points.slice(start, end).join("")));
    done = end;
  }
  return [...pieces, points.slice(done).join("")];
}

// A cell or value lights its own row. A heading or a phrase lights its whole column, as does a phrase being edited.
function light(pointed) {
  const target = pointed.closest("[data-column]") ?? document.activeElement.closest(".card") ?? pointed;
  for (const lit of $$(".lit")) lit.classList.remove("lit");
  const { column } = target.closest("[data-column]")?.dataset ?? {};
  if (column === undefined) return;
  $("#grid").classList.toggle("whole-column", !target.closest("tbody tr"));
  const scopes = [target.closest("tbody tr") ?? $("#grid"), $("#grid thead"), $("#panel")].filter(Boolean);
  for (const same of scopes.flatMap((scope) => $$(`[data-column="${column}"]`, scope))) same.classList.add("lit");
}

// Bring a cell out from under the descriptions. Only sideways, so that the value stays under the pointer.
function reveal(cell) {
  const scroller = cell.closest(".scroller");
  const { left, right } = cell.getBoundingClientRect();
  const hidden = right - cell.parentNode.lastChild.getBoundingClientRect().left;
  scroller.scrollBy({ left: Math.min(Math.max(0, hidden), left - cell.parentNode.firstChild.getBoundingClientRect().right), behavior: "smooth" });
}

const classes = (wanted) => Object.keys(wanted).filter((name) => wanted[name]).join(" ") || null;
