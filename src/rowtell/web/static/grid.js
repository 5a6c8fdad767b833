// One page of rows beside their descriptions. Pointing at a value lights its cell, and the reverse.

import { $, $$, byKey, el, number, patch, UNBROKEN_LENGTH } from "./dom.js";

const REASONS = {
  missing: "missing",
  index: "it only numbers the rows",
  duplicate: "it repeats another column",
  skipped: "you left it out",
  unnamed: "no sentence names it",
  not_chosen: "this row’s wording has no place for it",
  computed: "what is worked out from it is said",
  grouped: "the first row of its group speaks for it",
};
const STEPS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
const NUMERIC = /^[^\p{L}\d]{0,3}\d[\d.,\s]*%?$/u;

export class Grid {
  #table;
  // The one cell that Tab stops at.
  #stop = null;

  // `choose` takes a row's number and a column's name, or null, and how many characters past its value the click was.
  // `tick` takes the number of a row whose box was pressed.
  constructor(table, choose, tick) {
    this.#table = table;
    const rowAt = (target) => Number(target.closest("tr")?.dataset.row) || null;
    const chooseAt = (target) => {
      const [mark, further] = target.matches("td.text") ? lastMark(target) : [target, 0];
      choose(rowAt(target), mark?.closest("[data-name]")?.dataset.name ?? null, further);
    };
    document.addEventListener("mouseover", ({ target }) => {
      light(target);
      if (target.matches("#grid mark[data-column]")) reveal($("td.lit", table));
    });
    new ResizeObserver(() => table.classList.toggle("wide", table.offsetWidth > table.parentNode.clientWidth + 1)).observe(table);
    table.addEventListener("click", ({ target }) => {
      if (target.matches("input")) tick(rowAt(target));
      else if (!target.closest(".number") && (getSelection().isCollapsed || !table.contains(getSelection().anchorNode)))
        chooseAt(target);
    });
    table.addEventListener("focusin", ({ target }) => this.#stopAt(target));
    document.addEventListener("focusin", ({ target }) => light(target));
    table.addEventListener("keydown", (event) => {
      if (!event.target.dataset.key || !(STEPS[event.key] || ["Enter", " "].includes(event.key))) return;
      event.preventDefault();
      if (event.key === "Enter") chooseAt(event.target);
      else if (event.key === " ") tick(rowAt(event.target));
      else this.#step(event.target, STEPS[event.key]);
    });
  }

  // `skip` lists the columns that the user left out.
  draw(names, { rows, descriptions, doubtful }, skip) {
    const columns = names.map((name, position) => ({
      name,
      position,
      isDoubtful: doubtful.includes(name),
      isLeftOut: skip.includes(name),
      isNumeric:
        rows.some((row) => NUMERIC.test(row[position])) &&
        rows.every((row) => row[position].length < 4 || NUMERIC.test(row[position])),
    }));
    const byName = new Map(columns.map((column) => [column.name, column]));
    const heading = ({ name, position, isDoubtful, isNumeric }) =>
      el(
        "th",
        {
          scope: "col",
          "data-column": position,
          "data-name": name,
          title: name,
          class: classes({ doubtful: isDoubtful, numeric: isNumeric }),
        },
        el("bdi", {}, name),
      );
    patch(this.#table, [
      el(
        "thead",
        {},
        el("tr", {}, el("th", { class: "number" }, "Row"), columns.map(heading), el("th", { class: "text" }, "Description")),
      ),
      el(
        "tbody",
        {},
        descriptions.map((record, index) => rowOf(record, rows[index], index, columns, byName)),
      ),
    ]);
    this.#stopAt((this.#stop && byKey(this.#stop, this.#table)) ?? $("td", this.#table));
    light(document.activeElement);
  }

  // `current` is the row that the panel is about.
  mark(current, ticked) {
    for (const line of $$("tbody tr", this.#table)) {
      line.classList.toggle("current", Number(line.dataset.row) === current);
      line.ariaSelected = $("input", line).checked = ticked.has(Number(line.dataset.row));
    }
  }

  focusOn(row) {
    const cell = $(`tr[data-row="${row}"] td.text`, this.#table);
    cell?.focus({ preventScroll: true });
    cell?.parentNode.scrollIntoView({ block: "center" });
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
  const cell = ({ name, position, isNumeric, isLeftOut }) => {
    const reason = reasons.get(name) === "skipped" && !isLeftOut ? "unnamed" : reasons.get(name);
    const title = [cells[position].slice(0, 500), reason && `Not said: ${REASONS[reason]}`].filter(Boolean).join("\n");
    const place = { "data-column": position, "data-name": name, "data-key": `${index},${position}`, tabindex: -1 };
    const attributes = { ...place, title, class: classes({ omitted: reason, numeric: isNumeric }), "data-reason": reason };
    return el("td", attributes, el("bdi", {}, cells[position]));
  };
  const box = el("input", { type: "checkbox", tabindex: -1, "aria-label": `Choose row ${record.row}` });
  const text = { class: "text", "data-key": `${index},${columns.length}`, tabindex: -1 };
  return el(
    "tr",
    { "data-row": record.row },
    el("th", { class: "number", scope: "row" }, el("label", {}, box, el("span", {}, number(record.row)))),
    columns.map(cell),
    el("td", text, marked(record, byName)),
  );
}

function marked({ text, spans }, byName) {
  const points = Array.from(text); // offsets count code points
  const pieces = [];
  let done = 0;
  for (const { column, columns, start, end } of spans.toSorted((one, other) => one.start - other.start)) {
    if (start < done || start === end) continue;
    const { position, isDoubtful } = byName.get(columns?.[0] ?? column) ?? {};
    const look = classes({ doubtful: isDoubtful, short: end - start <= UNBROKEN_LENGTH });
    const attributes = { "data-column": position, "data-name": column, title: column ?? "The table’s title", class: look };
    pieces.push(points.slice(done, start).join(""), el("mark", attributes, points.slice(start, end).join("")));
    done = end;
  }
  return [...pieces, points.slice(done).join("")];
}

// The last value before the place where a description was clicked, and the number of characters between them.
function lastMark(cell) {
  const { anchorNode, anchorOffset } = getSelection();
  if (anchorNode?.parentNode === cell) return [anchorNode.previousElementSibling, anchorOffset];
  return [cell.contains(anchorNode) ? anchorNode.parentNode.closest("mark") : null, 0];
}

// A cell or value lights its own row. A heading or a chip lights its whole column.
function light(target) {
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
  scroller.scrollBy({
    left: Math.min(Math.max(0, hidden), left - cell.parentNode.firstChild.getBoundingClientRect().right),
    behavior: "smooth",
  });
}

const classes = (wanted) =>
  Object.keys(wanted)
    .filter((name) => wanted[name])
    .join(" ") || null;
