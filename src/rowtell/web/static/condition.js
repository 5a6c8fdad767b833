// Menus from which a condition is made.

import { dialog, el, field, menu } from "./dom.js";

const NUMBER = String.raw`-?\d+(\.\d+)?`;
const quoted = (text) => `'${text.replaceAll("'", "''")}'`;
// "007" is a code, and not the number 7.
const literal = (text) => (new RegExp(`^(?!0\\d)${NUMBER}$`).test(text) ? text : quoted(text));
const comparing = (sign) => (column, value) => `${column} ${sign} ${literal(value)}`;

// A test with no `sql` asks the column itself.
const TESTS = {
  is: { takes: "text", sql: comparing("=") },
  "is not": { takes: "text", sql: comparing("<>") },
  "is over": { takes: "figure", sql: comparing(">") },
  "is at least": { takes: "figure", sql: comparing(">=") },
  "is under": { takes: "figure", sql: comparing("<") },
  "is at most": { takes: "figure", sql: comparing("<=") },
  contains: {
    takes: "text",
    sql: (column, value) => `coalesce(replace(lower(${column}), ${quoted(value.toLowerCase())}, ''), '') <> lower(${column})`,
  },
  "is yes": {},
  "is blank": { sql: (column) => `${column} IS NULL` },
  "is not blank": { sql: (column) => `${column} IS NOT NULL` },
};

// Gives the `column` and `sql` of a choice, or null.
export function askCondition(wording, near) {
  const { columns } = wording.upload.table;
  const column = menu(
    columns.filter((name) => !wording.plan.skip.includes(name)).map((name) => [name, name]),
    near,
  );
  const test = menu(Object.keys(TESTS).map((name) => [name, name]));
  const value = el("input", { list: "condition-cells", autocomplete: "off", maxlength: 200 });
  const cells = el("datalist", { id: "condition-cells" });
  const hint = el("p", { class: "quiet small" }, "A plain number, such as 1200.5, or a date, such as 2024-03-31.");
  const fields = el("div", { class: "fields" }, field("Column", column), field("Test", test), field("Value", value));
  const follow = async () => {
    const { takes } = TESTS[test.value];
    Object.assign(value, {
      disabled: !takes,
      required: true,
      pattern: takes === "figure" ? String.raw`${NUMBER}|\d{4}-\d\d-\d\d` : ".*\\S.*",
    });
    hint.hidden = takes !== "figure";
    const codes = takes === "text" ? await wording.upload.ask("codes", { column: column.value }).catch(() => []) : [];
    cells.replaceChildren(...codes.map((cell) => el("option", { value: cell })));
  };
  for (const control of [column, test]) control.addEventListener("change", follow);
  follow();
  return new Promise((resolve) => {
    const submit = (event) => {
      event.preventDefault();
      box.close();
      resolve(condition(column.value, test.value, value.value.trim(), columns));
    };
    const intro = el("p", { class: "quiet" }, "The selected words, or those that you type next, are said only where this holds.");
    const box = dialog(
      "Add a condition",
      el("form", { submit }, intro, fields, cells, hint, el("footer", {}, el("button", { class: "primary" }, "Add"))),
    );
    box.addEventListener("close", () => resolve(null));
  });
}

// Its name, which the plan's file shows, is the condition in words.
function condition(column, test, value, columns) {
  const { takes, sql } = TESTS[test];
  if (!sql) return { column };
  let name = [column, test, takes && value].filter(Boolean).join(" ");
  while (columns.includes(name)) name += " (condition)";
  return { column: name, sql: sql(`"${column.replaceAll('"', '""')}"`, value) };
}
