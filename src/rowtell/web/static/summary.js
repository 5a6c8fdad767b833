// A summary of the whole table, or of the rows that are chosen or found, with its charts.

import { counted, dialog, during, el, field, menu, number, redraw } from "./dom.js";
import { optionsIn, withoutOptions } from "./messages.js";

export function showSummary({ upload, wording, rows, ticked }) {
  const { find, found } = rows.page;
  const by = menu([["", "All together"], ...upload.table.columns.map((name, position) => [position, `By ${name}`])]);
  const length = menu(
    [
      ["short", "Short"],
      ["medium", "Medium"],
      ["long", "Long"],
    ],
    "medium",
  );
  const order = menu([
    ["", "Not settled"],
    ["dmy", "1 February"],
    ["mdy", "January 2"],
  ]);
  const orderField = el("span", { hidden: true }, field("01/02/2024 is", order));
  const body = el("div", { class: "summary", "aria-live": "polite" });
  let stop = new AbortController();
  const ask = () => {
    stop.abort();
    stop = new AbortController();
    redraw(body, el("p", { class: "quiet" }, "Reading every row…"));
    return during("", async () => {
      const choices = {
        by: upload.table.columns[by.value] ?? null,
        length: length.value,
        date_order: order.value || null,
        decimal: upload.reading.decimal ?? null,
      };
      const { signal } = stop;
      try {
        const { paragraphs, questions } = await upload.ask(
          "summary",
          { plan: wording.plan, rows: [...ticked], find, ...choices },
          signal,
        );
        orderField.hidden &&= !questions.some((question) => optionsIn(question).includes("date_order"));
        redraw(body, paragraphs.map(paragraph), questions.map(openQuestion));
      } catch (error) {
        if (!signal.aborted) redraw(body);
        throw error;
      }
    });
  };
  const region = ticked.size
    ? counted(ticked.size, "chosen row")
    : find
      ? `${counted(found, "row")} with “${find}”`
      : upload.name;
  const controls = el(
    "div",
    { class: "controls", change: ask },
    el("span", {}, field("Rows", by)),
    el("span", {}, field("Length", length)),
    orderField,
  );
  const box = dialog(
    `Summary of ${region}`,
    el("p", { class: "quiet" }, "Choose a sentence to see the rows behind it."),
    controls,
    body,
  );
  box.classList.add("widest");
  box.addEventListener("close", () => stop.abort());
  ask();
}

const CURES = { date_order: " Settle it above.", decimal: " Settle it under “How it is read”." };
const openQuestion = (text) => el("p", { class: "remark" }, withoutOptions(text), CURES[optionsIn(text)[0]]);

function paragraph(statements) {
  const behind = el("div", { class: "behind" });
  // A button cannot flow from line to line.
  const sentence = (statement) => {
    const click = ({ currentTarget }) => {
      const wasOpen = currentTarget.ariaExpanded === "true";
      for (const one of currentTarget.parentNode.children) one.ariaExpanded = !wasOpen && one === currentTarget;
      redraw(behind, !wasOpen && rowsBehind(statement));
    };
    const keydown = (event) => {
      if (!["Enter", " "].includes(event.key)) return;
      event.preventDefault();
      click(event);
    };
    return [el("span", { role: "button", tabindex: 0, "aria-expanded": "false", click, keydown }, statement.text), " "];
  };
  return el(
    "section",
    {},
    el("p", {}, statements.map(sentence)),
    el("div", {}, statements.filter(({ svg }) => svg).map(chart)),
    behind,
  );
}

// The server escapes each text in it.
function chart({ svg, title }) {
  return el("figure", {}, el("figcaption", {}, title), new DOMParser().parseFromString(svg, "image/svg+xml").documentElement);
}

function rowsBehind({ cells: [header, ...rows], is_whole }) {
  const caption = is_whole ? counted(rows.length, "row") : `The first ${number(rows.length)} of its rows`;
  const table = el(
    "table",
    {},
    el("caption", { class: "quiet" }, caption),
    el(
      "thead",
      {},
      el(
        "tr",
        {},
        header.map((name) => el("th", { scope: "col" }, name)),
      ),
    ),
    el(
      "tbody",
      {},
      rows.map((row) =>
        el(
          "tr",
          {},
          row.map((cell) => el("td", { dir: "auto" }, cell)),
        ),
      ),
    ),
  );
  return el("div", { tabindex: 0, role: "group", "aria-label": "The rows behind the sentence" }, table);
}
