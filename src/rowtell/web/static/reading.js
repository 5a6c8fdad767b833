// The form that settles how a file is read. Its keys are those of the upload route.

import { $, dialog, el, field, menu } from "./dom.js";

const GUESS = ["", "Automatic"];
const ENCODINGS = {
  "utf-8": "UTF-8",
  "utf-16": "UTF-16",
  cp1252: "Western European",
  cp1250: "Central European",
  cp1251: "Cyrillic",
  cp1253: "Greek",
  cp1254: "Turkish",
  cp1255: "Hebrew",
  cp1256: "Arabic",
  cp1257: "Baltic",
  cp1258: "Vietnamese",
  cp874: "Thai",
  cp932: "Japanese",
  gb18030: "Simplified Chinese",
  big5: "Traditional Chinese",
  cp949: "Korean",
  mac_roman: "Old Macintosh",
  cp850: "DOS",
};
const FORMATS = {
  csv: "CSV",
  tsv: "Cells parted by tabs",
  html: "HTML",
  markdown: "Markdown",
  json: "JSON",
  jsonl: "JSON Lines",
};

// A label, and a menu's choices. A key with no choices takes a number.
const MAIN = {
  header_rows: ["Header", [GUESS, ["0", "No header"], ["1", "One line"], ["2", "Two lines"], ["3", "Three lines"]]],
  header_line: ["Header is on line"],
  transpose: ["Each thing is", [GUESS, ["false", "A row"], ["true", "A column (transposed)"]]],
  delimiter: [
    "Separator",
    [
      GUESS,
      ["comma", "Comma"],
      ["semicolon", "Semicolon"],
      ["tab", "Tab"],
      ["pipe", "Bar"],
      ["space", "Space"],
      ["none", "None: one column"],
    ],
  ],
  encoding: ["Encoding", [GUESS, ...Object.entries(ENCODINGS)]],
};
const RARE = {
  decimal: ["Decimal mark", [GUESS, [".", "Point: 1.5"], [",", "Comma: 1,5"]]],
  quote: ["Quotes", [GUESS, ['"', "Double"], ["'", "Single"], ["none", "None"]]],
  sections: ["A row with one cell is", [GUESS, ["true", "A heading"], ["false", "A row"]]],
  block: [
    "Of tables side by side",
    [GUESS, ["1", "Read the first"], ["2", "Read the second"], ["3", "Read the third"], ["0", "Join them"]],
  ],
  input_format: ["Format", [GUESS, ...Object.entries(FORMATS)]],
};
// A label, and the value of a ticked box.
const KEPT = {
  keep_totals: ["Keep rows of totals", "true"],
  keep_notes: ["Keep notes under the table", "true"],
  keep_hidden: ["Keep hidden rows and columns", "true"],
  missing: ["Keep “NA” and the like as values", ""],
  skip_bad_rows: ["Leave out rows that cannot be read", "true"],
};
const CONTROLS = { names: "header_rows", fill_down: "fill_down" };

export const isReadingOption = (key) => [MAIN, RARE, KEPT, CONTROLS].some((keys) => key in keys);

// `read` takes the new reading. `wanted` is the option whose control gets the focus.
export function askReading(reading, columns, read, wanted) {
  const control = ([name, [label, choices]]) => {
    const made = choices
      ? menu(choices, reading[name])
      : el("input", { type: "number", min: 1, max: 1e6, value: reading[name], placeholder: GUESS[1] });
    return field(label, Object.assign(made, { name }));
  };
  const box = (name, label, value) => {
    const checked = [reading[name]].flat().includes(value);
    return el("label", { class: "switch" }, el("input", { type: "checkbox", name, value, checked }), el("bdi", {}, label));
  };
  const submit = (event) => {
    event.preventDefault();
    const data = new FormData(event.target);
    const given = [...data].filter(([name, value]) => value || name in KEPT);
    const filled = data.has("fill_down") && { fill_down: data.getAll("fill_down") };
    shown.close();
    read({ ...(reading.sheet && { sheet: reading.sheet }), ...Object.fromEntries(given), ...filled });
  };
  const filling = el(
    "details",
    { open: wanted === "fill_down" || "fill_down" in reading },
    el("summary", {}, "Blanks that stand for the cell above"),
    box("fill_down", "None: keep the blanks", ""),
    [...new Set([...columns, reading.fill_down ?? []].flat())]
      .filter(Boolean)
      .map((name) => box("fill_down", `Fill ${name}`, name)),
  );
  const isRare = Object.keys(RARE).some((key) => key === wanted || key in reading);
  const form = el(
    "form",
    { submit },
    el("div", { class: "fields" }, Object.entries(MAIN).map(control)),
    el(
      "div",
      {},
      Object.entries(KEPT).map(([name, about]) => box(name, ...about)),
    ),
    filling,
    el("details", { open: isRare }, el("summary", {}, "More"), el("div", { class: "fields" }, Object.entries(RARE).map(control))),
    el("footer", {}, el("button", { class: "primary" }, "Read it again")),
  );
  const shown = dialog("How the file is read", form);
  $(`[name="${CONTROLS[wanted] ?? wanted ?? "header_rows"}"]`, form).focus();
}
