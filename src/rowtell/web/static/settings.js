// What a row is and what names it, which columns are said, and the style.

import { el } from "./dom.js";
import { withSaid, withSubject } from "./plan.js";

const SWITCHES = {
  person: "Rows are people, so never say “it”",
  repeat_subject: "Name the row in every sentence",
  tidy: "Tidy numbers, as in 12,500",
};

export const group = (title, ...content) => el("section", { class: "group" }, el("h3", { class: "caps" }, title), content);

export function settings(wording, specimen) {
  const sentenceFor = (name) => specimen().column(name).sentence;
  const columns = wording.upload.table.columns.map((name, position) => column(wording, name, position, sentenceFor));
  const style = Object.entries(SWITCHES).map(([key, label]) => {
    const change = ({ target }) => wording.edit({ ...wording.plan, [key]: target.checked }, { chosen: key });
    return el(
      "label",
      { class: "switch" },
      el("input", { type: "checkbox", checked: wording.plan[key], "data-key": key, change }),
      label,
    );
  });
  return [
    group("Columns to say", el("div", { class: "columns" }, columns)),
    group("Naming", naming(wording, sentenceFor)),
    group("Style", style),
  ];
}

function column(wording, name, position, sentenceFor) {
  const change = ({ target }) => {
    const { plan } = wording;
    const next = target.checked
      ? withSaid(plan, name, !plan.subject.includes(name) && sentenceFor(name))
      : { ...plan, skip: [...plan.skip, name] };
    wording.edit(next, { chosen: next.sentences !== plan.sentences && "sentences" });
  };
  const box = el("input", { type: "checkbox", "data-key": `said:${position}`, "data-said": name, change });
  return el("label", { class: "switch", "data-column": position }, box, el("bdi", {}, name));
}

function naming(wording, sentenceFor) {
  const { noun, subject } = wording.plan;
  const names = wording.upload.table.columns;
  // It counts once it is whole, so that no row is ever an "s".
  const renoun = ({ target }) => {
    const typed = target.value.replace(/[\p{Cc}\p{Cs}\s]+/gu, " ").trim();
    if (typed) wording.rename({ ...wording.plan, noun: typed, nouns: undefined }, "noun");
    else target.value = wording.plan.noun;
  };
  // The value is a column's position, so that no name can be taken for "none".
  const choice = (place, label, none) => {
    const change = ({ target: { value } }) => {
      const chosen = subject.toSpliced(place, 1, ...(value ? [names[value]] : []));
      wording.rename(withSubject(wording.plan, chosen, sentenceFor), "subject");
    };
    const option = (name, value) =>
      (name === subject[place] || !subject.includes(name)) && el("option", { value, selected: name === subject[place] }, name);
    const attributes = {
      id: `subject-${place}`,
      "data-key": `subject:${place}`,
      class: place >= subject.length && "unset",
      change,
    };
    return [
      el("label", { for: attributes.id }, label),
      el("select", attributes, el("option", { value: "" }, none), names.map(option)),
    ];
  };
  return el(
    "div",
    { class: "fields" },
    el("label", { for: "noun" }, "Each row is one"),
    el("input", { id: "noun", value: noun, maxlength: 100, autocapitalize: "none", "data-key": "noun", change: renoun }),
    choice(0, "named by", "no column"),
    subject.map((_, place) => choice(place + 1, "and by", "nothing more")),
  );
}
