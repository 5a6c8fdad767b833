// The panel in which the wording is changed.

import { $, $$, el, number, redraw, untouched } from "./dom.js";
import { Findings } from "./findings.js";
import { nodesIn } from "./plan.js";
import { Sentences } from "./sentences.js";
import { settings } from "./settings.js";
import { Specimen } from "./specimen.js";

export class Editor {
  #wording;
  #specimen;
  #sentences;
  #findings;
  #hint = el("p", { class: "hint" });
  #settings = el("div");
  #unsaid = [];
  #asked = 0;
  // All of the plan that the specimen depends on, as it was last asked for.
  #basis = null;

  constructor(wording, showRow) {
    this.#wording = wording;
    this.#specimen = new Specimen(1, {}, () => wording.plan);
    this.#sentences = new Sentences(wording, () => this.#specimen);
    this.#findings = new Findings(wording, showRow);
  }

  async show(root, row) {
    await this.#askSpecimen(row);
    redraw(root, this.#hint, this.#sentences.element, this.#findings.element, this.#settings);
    this.#sentences.draw();
    this.#drawSettings();
    this.#findings.ask(0);
  }

  close() {
    this.#findings.stop();
  }

  async changed({ by }) {
    if (by !== this.#sentences) {
      this.#sentences.draw();
      untouched().then(() => this.#drawSettings());
    }
    this.#findings.ask();
    if (this.#basisNow() === this.#basis || !(await this.#askSpecimen(this.#specimen.row))) return;
    if (this.#sentences.element.contains(document.activeElement) || $("dialog[open]")) this.#sentences.paint();
    else this.#sentences.draw();
  }

  // What the server made of the plan.
  follow({ unsaid, doubtful }) {
    this.#unsaid = unsaid;
    this.#tick();
    this.#findings.showDoubts(doubtful);
  }

  async showRow(row) {
    if (row !== this.#specimen.row && (await this.#askSpecimen(row))) this.#sentences.draw();
  }

  focusOn(name, further, typed) {
    if (!this.#sentences.focusOn(name, further, typed))
      $$("[data-said]")
        .find((box) => box.dataset.said === name)
        ?.focus();
    document.activeElement.closest(".sentence-card")?.scrollIntoView({ block: "nearest" });
  }

  #basisNow() {
    const { sentences, skip, ...rest } = this.#wording.plan;
    const questions = sentences.flatMap(nodesIn).filter(({ kind }) => kind === "yes");
    return JSON.stringify([rest, questions.map(({ column, sql }) => [column, sql])]);
  }

  // Whether the answer is still wanted. If there is none, the rows say why.
  async #askSpecimen(row) {
    const asked = ++this.#asked;
    this.#basis = this.#basisNow();
    const facts = await this.#wording.upload.ask("specimen", { plan: this.#wording.plan, row }).catch(() => null);
    if (asked !== this.#asked) return false;
    if (!facts) {
      this.#basis = null;
      return false;
    }
    this.#specimen = new Specimen(row, facts, () => this.#wording.plan);
    this.#hint.textContent = `Type over the sentences of row ${number(row)}, and every row follows. A dotted part drops where its cell is blank.`;
    return true;
  }

  #drawSettings() {
    redraw(
      this.#settings,
      settings(this.#wording, () => this.#specimen),
    );
    this.#tick();
  }

  #tick() {
    const { skip, sentences } = this.#wording.plan;
    const named = new Set(sentences.flatMap(nodesIn).map(({ column }) => column));
    const isSaid = (name) => !skip.includes(name) && (named.has(name) || !this.#unsaid.includes(name));
    for (const box of $$("[data-said]", this.#settings)) box.checked = isSaid(box.dataset.said);
  }
}
