// Why a row model wrote a row's sentence: its attention, and AlignNet's alignment.

import { el, number } from "./dom.js";

export function explanation({ row, text, tokens, sources, attention, alignment }, names) {
  return [
    el("p", { class: "quiet" }, `Row ${number(row)}. Choose any other in the table.`),
    el("p", { class: "sentence" }, text),
    attention.length > 0 ? heatMap(tokens, sources, attention, names) : el("p", {}, "There is no attention to show."),
    alignment && aligned(alignment),
  ];
}

function heatMap(tokens, sources, attention, names) {
  const heading = ({ column, kind, text }) => {
    const label = { caption: "title", header: "heading" }[kind] ?? column;
    const position = column === null ? null : names.indexOf(column);
    return el(
      "th",
      { scope: "col", title: `${label}: ${text}`, "data-column": position },
      el("span", {}, el("i", {}, label), " ", text),
    );
  };
  const shade = (weight, isCopied) => {
    const share = `${Math.round(weight * 100)}%`;
    const cell = el("td", { title: share, "aria-label": isCopied ? `${share}, copied` : share }, isCopied && "●");
    cell.style.setProperty("--weight", share);
    return cell;
  };
  const line = (token, at) =>
    el(
      "tr",
      {},
      el("th", { scope: "row" }, token.text),
      attention[at].map((weight, source) => shade(weight, source === token.source)),
    );
  return el(
    "section",
    { class: "group" },
    el("h3", { class: "caps" }, "Attention"),
    el("p", { class: "quiet" }, "Where the model looked for each word. A dot marks a word that it copied."),
    el(
      "div",
      { class: "heat", tabindex: 0, role: "group", "aria-label": "Attention" },
      el("table", {}, el("thead", {}, el("tr", {}, el("th"), sources.map(heading))), el("tbody", {}, tokens.map(line))),
    ),
  );
}

function aligned({ sentence, columns }) {
  const pair = ({ column, aligned_to }) => el("li", {}, el("b", {}, column), " → ", aligned_to ?? "nothing");
  return el(
    "section",
    { class: "group alignment" },
    el("h3", { class: "caps" }, "Alignment"),
    el("p", { class: "quiet" }, "The example that it followed, and which of its columns each of yours stands for."),
    el("p", { class: "sentence" }, sentence),
    el("ul", {}, columns.map(pair)),
  );
}
