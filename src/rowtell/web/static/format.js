// How one column's cells are written. Each change shows in the rows at once.

import { dialog, during, el, field, menu } from "./dom.js";
import { columnOf, withColumn } from "./plan.js";

const FEW_CODES = 12;
const AS_WRITTEN = ["", "As written"];
const hasNumber = (cell) => /^[-+−]?[\d.,' ]+$/.test(cell);
const hasDate = (cell) => /\d[-/. ]\w+[-/., ]+\d/.test(cell);
const hasLetters = (cell) => /\p{L}\p{L}/u.test(cell);

// Each has its label, its key in the plan, the cells that it is offered for, and its choices.
const MENUS = [
  [
    "Numbers",
    "number_format",
    hasNumber,
    [
      AS_WRITTEN,
      [",", "12,500.5"],
      [",.0f", "12,501"],
      [",.1f", "12,500.5, to one decimal"],
      [",.2f", "12,500.50"],
      [".0%", "0.25 as 25%"],
      [".1%", "0.255 as 25.5%"],
    ],
  ],
  ["Places", "ordinal", (cell) => /^\d+$/.test(cell), [AS_WRITTEN, [true, "3 as 3rd"]]],
  [
    "Dates",
    "date_format",
    hasDate,
    [
      AS_WRITTEN,
      ["%-d %B %Y", "31 March 2024"],
      ["%B %-d, %Y", "March 31, 2024"],
      ["%A %-d %B %Y", "Sunday 31 March 2024"],
      ["%B %Y", "March 2024"],
      ["%Y", "2024"],
    ],
  ],
  [
    "01/02/2024 is",
    "date_order",
    (cell) => /^\d\d?[-/.]\d\d?[-/.]\d/.test(cell),
    [
      ["", "Not settled"],
      ["dmy", "1 February"],
      ["mdy", "January 2"],
    ],
  ],
  [
    "Letters",
    "case",
    hasLetters,
    [AS_WRITTEN, ["lower", "lower case"], ["upper", "UPPER CASE"], ["title", "Title Case"], ["sentence", "Sentence case"]],
  ],
  [
    "A cell holds",
    "list",
    (cell) => /\S *[,;|]/.test(cell),
    [
      ["", "One thing"],
      [",", "A list, parted by commas"],
      [";", "A list, parted by semicolons"],
      ["|", "A list, parted by bars"],
    ],
  ],
  ["HTML", "html", (cell) => /<\w/.test(cell), [AS_WRITTEN, [true, "As plain text"]]],
  [
    "In a summary",
    "aggregate",
    (cell) => /^\W*\d[\d.,' ]*\W*$/.test(cell),
    [
      ["", "Let Rowtell choose"],
      ["sum", "May be totalled"],
      ["mean", "May be averaged, never totalled"],
      ["none", "Never combined"],
    ],
  ],
];

export function showFormat(name, wording) {
  const body = el("div");
  const box = dialog(
    `Format ${name}`,
    body,
    el("footer", {}, el("button", { class: "primary", click: () => box.close() }, "Done")),
  );
  box.classList.add("beside");
  during("", async () => {
    const isComputed = !wording.upload.table.columns.includes(name);
    const cells = isComputed ? ["1", "2024-03-31", "text"] : await wording.upload.ask("codes", { column: name });
    const offered = MENUS.filter(([, key, suits]) => columnOf(wording.plan, name)[key] || cells.some(suits));
    body.append(
      el(
        "div",
        { class: "fields" },
        offered.map((one) => keyMenu(one, name, wording)),
      ),
      codes(isComputed ? [] : cells, name, wording),
    );
    body.querySelector("select, input")?.focus();
  });
  return box;
}

function keyMenu([label, key, , choices], name, wording) {
  const now = columnOf(wording.plan, name)[key] ?? "";
  const all = choices.some(([value]) => value === now) ? choices : [...choices, [now, now]];
  const select = menu(all, now);
  select.addEventListener("change", () =>
    wording.edit(withColumn(wording.plan, name, { [key]: all[select.selectedIndex][0] || undefined })),
  );
  return field(label, select);
}

function codes(cells, name, wording) {
  const { values = {}, list } = columnOf(wording.plan, name);
  const words = new Map(Object.entries(values));
  const items = list ? cells.flatMap((cell) => cell.split(list).map((item) => item.trim())) : cells;
  const all = [...new Set([...items.filter((item) => item && item.length <= 80), ...words.keys()])];
  const line = (code) => {
    const input = ({ target }) => {
      if (target.value.trim()) words.set(code, target.value.trim());
      else words.delete(code);
      wording.edit(withColumn(wording.plan, name, { values: Object.fromEntries(words) }), { typing: `code ${code}` });
    };
    return field(code, el("input", { value: words.get(code), placeholder: "As written", autocapitalize: "none", input }));
  };
  const isOpen = words.size > 0 || (all.length <= FEW_CODES && all.some((code) => code.length <= 4));
  return el(
    "details",
    { open: isOpen, hidden: !all.length },
    el("summary", {}, "Words for codes"),
    el("div", { class: "fields" }, all.map(line)),
  );
}
