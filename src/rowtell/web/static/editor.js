// The panel in which the wording is changed.

import { $, $$, byKey, counted, el, redraw } from "./dom.js";
import { columnsIn, oneLine } from "./phrase.js";
import { phraseField, shownPhrase } from "./phrase_field.js";
import { columnOf, layoutOf, stepFrom, withBreak, withMoved, withPhrase, withSaid, withSubject } from "./plan.js";

const SWITCHES = {
  person: "Rows are people, so never say “it”",
  repeat_subject: "Name the row in every sentence",
  tidy: "Tidy numbers, as in 12,500",
};

export class Editor {
  #root;
  #wording;
  #names;
  #positions;
  #samples;
  #selected = null;
  #dragged = null;

  // `samples` maps a column to one of its cells.
  constructor(root, wording, names, samples) {
    this.#root = root;
    this.#wording = wording;
    this.#names = names;
    this.#positions = new Map(names.map((name, position) => [name, position]));
    this.#samples = samples;
  }

  get #plan() {
    return this.#wording.plan;
  }

  draw() {
    const layout = layoutOf(this.#plan, this.#names);
    const phrases = Object.entries(this.#plan.columns).filter(([name]) => !this.#plan.skip.includes(name));
    const hosts = new Map(phrases.flatMap(([name, { phrase }]) => columnsIn(phrase).map((other) => [other, name])));
    const group = (title, content) => el("section", { class: "group" }, el("h3", { class: "caps" }, title), content);
    const cards = (names, index) =>
      el("ul", {}, names.map((name, place) => this.#card(name, layout, index === null ? null : [index, place], hosts)));
    redraw(
      this.#root,
      this.#naming(),
      el("p", { class: "hint" }, "Type around a value to reword every row. Untick a column to leave it out, or drag it elsewhere."),
      el("p", { class: "doubts", role: "status" }),
      layout.sentences.map((one, index) =>
        group(`Sentence ${index + 1}`, Array.isArray(one) ? cards(one, index) : this.#template(one, index)),
      ),
      layout.others.length > 0 && group("Other columns", cards(layout.others, null)),
      group("Style", Object.entries(SWITCHES).map(([key, label]) => this.#switch(key, label))),
    );
    this.#countDoubts();
  }

  focusOn(name) {
    const input = byKey(`${this.#positions.get(name)}:0:0`, this.#root);
    const target = input?.checkVisibility() ? input : (byKey(`${this.#positions.get(name)}:said`) ?? byKey("noun"));
    target.focus();
    if (target === input) input.setSelectionRange(input.value.length, input.value.length);
    target.scrollIntoView({ block: "center" });
  }

  #naming() {
    const { noun, subject } = this.#plan;
    const rename = (names) => {
      this.#wording.edit(withSubject(this.#plan, names));
      this.#wording.redraft();
    };
    const nounField = el("input", {
      id: "noun",
      value: noun,
      maxlength: 100,
      autocapitalize: "none",
      "data-key": "noun",
      input: ({ target }) => {
        const typed = oneLine(target.value).replace(/\s+/g, " ").trim();
        if (typed) this.#wording.edit({ ...this.#plan, noun: typed }, { chosen: "noun", typing: "noun" });
      },
      change: ({ target }) => {
        target.value = this.#plan.noun;
        this.#wording.redraft();
      },
    });
    // The value is a column's position, so that no name can be taken for "none".
    const choice = (place, label, none) => {
      const change = ({ target: { value } }) => rename(subject.toSpliced(place, 1, ...(value ? [this.#names[value]] : [])));
      const offered = this.#names.filter((name) => name === subject[place] || !subject.includes(name));
      const option = (name) => el("option", { value: this.#positions.get(name), selected: name === subject[place] }, name);
      const attributes = { id: `subject-${place}`, "data-key": `subject:${place}`, change };
      return [
        el("label", { for: attributes.id }, label),
        el("select", { ...attributes, class: place >= subject.length && "unset" }, el("option", { value: "" }, none), offered.map(option)),
      ];
    };
    return el(
      "div",
      { class: "naming" },
      el("label", { for: "noun" }, "Each row is one"),
      nounField,
      choice(0, "named by", "no column"),
      subject.map((_, place) => choice(place + 1, "and by", "nothing more")),
    );
  }

  #switch(key, label) {
    const change = ({ target }) => this.#wording.edit({ ...this.#plan, [key]: target.checked }, { chosen: key });
    return el("label", { class: "switch" }, el("input", { type: "checkbox", checked: this.#plan[key], "data-key": key, change }), label);
  }

  #template(template, index) {
    const key = `sentence${index}`;
    const typed = (text) => {
      const sentences = layoutOf(this.#plan, this.#names).sentences.with(index, text);
      this.#wording.edit({ ...this.#plan, sentences }, { chosen: "sentences", typing: key });
    };
    return phraseField({ phrase: template, name: `Sentence ${index + 1}`, key, sample: (name) => name, typed });
  }

  // `spot` is the card's sentence and its place there, or null among the other columns.
  #card(name, layout, spot, hosts) {
    const key = this.#positions.get(name);
    const column = columnOf(this.#plan, name);
    const isSaid = !this.#plan.skip.includes(name);
    const sample = (other) => this.#samples.get(other || name) ?? (other || name);
    const remark = isSaid ? remarkOn(column, hosts.get(name)) : null;
    const hasPhrase = isSaid && column.kind !== "index";
    const typed = (phrase) => {
      card.classList.remove("doubtful");
      this.#wording.edit(withPhrase(this.#plan, name, phrase), { typing: `phrase:${key}` });
      this.#countDoubts();
    };
    const change = ({ target }) => this.#wording.edit(withSaid(this.#plan, name, target.checked));
    const card = el(
      "li",
      { class: "card", "data-column": key, ...this.#dropping(spot) },
      el(
        "div",
        { class: "head", draggable: "true", dragstart: (event) => this.#startDrag(event, name), dragend: () => (this.#dragged = null) },
        el("label", {}, el("input", { type: "checkbox", checked: isSaid, "data-key": `${key}:said`, change }), el("bdi", {}, name)),
        el("span", { class: "badge" }, "check"),
        !isSaid && el("span", { class: "quiet" }, "left out"),
        el("span", { class: "moves" }, this.#mover(name, layout, -1), this.#mover(name, layout, 1)),
      ),
      remark && el("p", { class: "remark" }, remark),
      hasPhrase && el("div", { focusin: () => this.#select(name, card) }, phraseField({ phrase: column.phrase, name, key, sample, typed })),
      hasPhrase && this.#more(name, column, spot, sample),
    );
    card.classList.toggle("doubtful", hasPhrase && Boolean(column.review));
    card.classList.toggle("selected", name === this.#selected);
    return card;
  }

  #more(name, column, spot, sample) {
    const then = (plan, options) => () => {
      this.#wording.edit(plan(), options);
      byKey(`${this.#positions.get(name)}:0:0`, this.#root).focus();
    };
    const take = (phrase) => then(() => withPhrase(this.#plan, name, phrase));
    const others = (column.runners_up ?? []).filter((phrase) => phrase !== column.phrase);
    const breaking = then(() => withBreak(this.#plan, this.#names, name), { chosen: "sentences" });
    return el(
      "div",
      { class: "more" },
      others.length > 0 && el("p", { class: "quiet" }, "Or say"),
      others.map((phrase) => el("button", { class: "runner-up", click: take(phrase) }, shownPhrase(phrase, sample))),
      el("button", { class: "plain approve", click: take(column.phrase) }, "This is right"),
      spot?.[1] > 0 && el("button", { class: "plain", click: breaking }, "Start a new sentence here"),
    );
  }

  #mover(name, layout, step) {
    const to = stepFrom(layout, name, step);
    const label = `Say ${name} ${step < 0 ? "earlier" : "later"}`;
    const key = `${this.#positions.get(name)}:move${step}`;
    // Not `disabled`, which would lose the focus at the end of the list.
    const attributes = { "aria-label": label, title: label, "aria-disabled": !to && "true", "data-key": key };
    return el("button", { ...attributes, class: "plain", click: () => to && this.#move(name, to) }, step < 0 ? "↑" : "↓");
  }

  #move(name, to) {
    this.#wording.edit(withMoved(this.#plan, this.#names, name, to), { chosen: "sentences" });
  }

  #startDrag(event, name) {
    this.#dragged = name;
    event.dataTransfer.setData("text/x-column", name);
  }

  #dropping(spot) {
    if (!spot) return {};
    const isBelow = ({ currentTarget, clientY }) => {
      const { top, height } = currentTarget.getBoundingClientRect();
      return clientY > top + height / 2;
    };
    return {
      dragover: (event) => {
        if (this.#dragged === null) return;
        event.preventDefault();
        event.currentTarget.dataset.drop = isBelow(event) ? "below" : "above";
      },
      dragleave: ({ currentTarget }) => delete currentTarget.dataset.drop,
      drop: (event) => this.#dragged !== null && this.#move(this.#dragged, [spot[0], spot[1] + isBelow(event)]),
    };
  }

  #select(name, card) {
    this.#selected = name;
    $(".selected", this.#root)?.classList.remove("selected");
    card.classList.add("selected");
  }

  #countDoubts() {
    const count = $$(".card.doubtful", this.#root).length;
    $(".doubts", this.#root).textContent = count ? `Rowtell is unsure of ${counted(count, "phrase")}. Please check.` : "";
  }
}

function remarkOn(column, host) {
  if (column.kind === "index") return "It only numbers the rows, so it is not said.";
  if (column.duplicate_of) return `Said only where it differs from ${column.duplicate_of}.`;
  return host ? `Said with ${host}, or like this where that is blank.` : null;
}
