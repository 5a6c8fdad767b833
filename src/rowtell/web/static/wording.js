// One table's plan as the user has it: its edits, their undoing, and their keeping.

import { during, untouched, warn } from "./dom.js";
import { covering, redrafted } from "./plan.js";
import { browser } from "./storage.js";

const MOST_UNDOS = 100;

export class Wording extends EventTarget {
  #upload;
  #key;
  #history = [];
  #typing = null;
  // `chosen` lists the keys of the plan that the user has set, which a new draft leaves alone.
  #state;

  static async of(upload) {
    const wording = new Wording();
    const { sheet, columns } = upload.table;
    wording.#upload = upload;
    wording.#key = `edits.${JSON.stringify([upload.name, sheet, columns])}`;
    const kept = browser.get(wording.#key);
    wording.wasRestored = Boolean(kept);
    wording.#state = kept ?? (await wording.#drafted());
    return wording;
  }

  get plan() {
    return this.#state.plan;
  }

  get canUndo() {
    return this.#history.length > 0;
  }

  // `typing` names the field being typed in. A run of typing is one step to undo, and redraws no field.
  edit(plan, { chosen, typing = null } = {}) {
    if (typing === null || typing !== this.#typing) this.#remember();
    this.#set({ plan, chosen: [...new Set([...this.#state.chosen, ...[chosen ?? []].flat()])], isEdited: true }, typing);
  }

  undo() {
    if (this.canUndo) this.#set(this.#history.pop());
  }

  // Phrases and their grouping depend on the subject and the noun.
  redraft() {
    const { subject, noun } = this.plan;
    return during("Rewording…", async () => {
      const body = { subject, noun: this.#state.chosen.includes("noun") ? noun : null };
      const { plan: draft } = await this.#upload.ask("plan", body);
      await untouched();
      if (this.plan.subject !== subject || this.plan.noun !== noun) return;
      this.#set({ ...this.#state, plan: redrafted(this.plan, draft, this.#state.chosen) });
    });
  }

  startOver() {
    return during("Wording the columns…", async () => {
      const state = await this.#drafted();
      this.#remember();
      this.#set(state);
    });
  }

  load(file) {
    return during("Reading the plan…", async () => {
      const { plan } = await this.#upload.ask("check", { plan: await file.text() });
      this.edit(covering(plan, this.#upload.table.columns), { chosen: ["noun", "person", "sentences"] });
    });
  }

  async #drafted() {
    return { plan: (await this.#upload.ask("plan", {})).plan, chosen: [], isEdited: false };
  }

  #remember() {
    this.#history = [...this.#history, this.#state].slice(-MOST_UNDOS);
  }

  #set(state, typing = null) {
    this.#state = state;
    this.#typing = typing;
    if (!browser.set(this.#key, state.isEdited ? state : null)) {
      warn("This browser cannot keep your edits. Download the plan before you leave the page.");
    }
    this.dispatchEvent(new CustomEvent("change", { detail: { typing } }));
  }
}
