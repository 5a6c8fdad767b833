// One table's plan as the user has it: its edits, their undoing, and their keeping.

import { during, warn } from "./dom.js";
import { releasedEdits } from "./migration.js";
import { redrafted } from "./plan.js";
import { browser, editsKey, keptEdits, storageKey } from "./storage.js";

const MOST_UNDOS = 100;
const TYPING_PAUSE_MS = 2000;

// Its "change" event says `by` whom the edit was made, if they have drawn it already.
export class Wording extends EventTarget {
  #key;
  #past = [];
  #future = [];
  #typing = { field: null, time: 0 };
  #listening = new AbortController();
  // `chosen` lists the keys of the plan that the user has set, which a new draft leaves alone.
  #state;
  // When the kept edits that this tab knows of were saved.
  #saved;
  #rewording;

  static async of(upload) {
    const wording = Object.assign(new Wording(), { upload });
    wording.#key = editsKey(upload.table);
    const kept = browser.get(wording.#key);
    wording.#saved = kept?.saved;
    wording.#state = kept?.isEdited ? kept : ((await wording.#migrated()) ?? (await wording.#drafted()));
    addEventListener("storage", ({ key }) => key === storageKey(wording.#key) && wording.#adopt(), {
      signal: wording.#listening.signal,
    });
    return wording;
  }

  get plan() {
    return this.#state.plan;
  }

  get isEdited() {
    return this.#state.isEdited;
  }

  // The plan's value for a key, if the user set it.
  chosen(key) {
    return this.#state.chosen.includes(key) ? this.plan[key] : null;
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  // The latest edits to another file with this name and these columns.
  get namesake() {
    const { digest, sheet, columns } = this.upload.table;
    const isAlike = (one) => one.digest !== digest && one.key === editsKey({ digest: one.digest, sheet, columns });
    const others = keptEdits()
      .filter(isAlike)
      .map(({ key }) => browser.get(key));
    return others
      .filter((one) => one?.isEdited && one.name === this.upload.name)
      .sort((one, other) => one.saved - other.saved)
      .at(-1);
  }

  close() {
    this.#listening.abort();
  }

  // `typing` names the field being typed in. A run of typing is one step to undo.
  edit(plan, { chosen, typing, by } = {}) {
    const isSameRun = typing && typing === this.#typing.field && Date.now() - this.#typing.time < TYPING_PAUSE_MS;
    if (!isSameRun) this.#remember();
    this.#set({ plan, chosen: [...new Set([...this.#state.chosen, ...[chosen || []].flat()])], isEdited: true }, by);
    this.#typing = { field: typing, time: Date.now() };
  }

  // A whole plan in place of this one, which no new draft may change.
  replace(plan) {
    this.edit(plan, { chosen: "sentences" });
  }

  undo() {
    if (!this.canUndo) return;
    this.#future.push(this.#state);
    this.#set(this.#past.pop());
  }

  redo() {
    if (!this.canRedo) return;
    this.#past.push(this.#state);
    this.#set(this.#future.pop());
  }

  // Sentences depend on the subject and the noun, so they are drafted again unless the user has edited them.
  rename(plan, chosen) {
    this.edit(plan, { chosen });
    if (this.chosen("sentences")) return;
    this.#rewording = during("Rewording…", async () => {
      const { subject, noun } = plan;
      const draft = await this.upload.ask("draft", { subject, noun: this.chosen("noun") });
      if (this.plan.subject !== subject || this.plan.noun !== noun || this.chosen("sentences")) return;
      this.#set({ ...this.#state, plan: redrafted(this.plan, draft.plan, this.#state.chosen) });
    });
  }

  startOver() {
    return during("Wording the table…", async () => {
      const state = await this.#drafted();
      this.#remember();
      this.#set(state);
    });
  }

  // Gives the columns that the file's plan does not name.
  async load(file) {
    const { plan, unplanned } = await this.upload.ask("unfold", { plan: await file.text() });
    this.replace(plan);
    return unplanned;
  }

  async borrow({ plan }) {
    this.replace((await this.upload.ask("refit", await this.upload.ask("fold", { plan }))).plan);
  }

  // The plan as its file has it, once any new draft has come.
  async folded() {
    await this.#rewording;
    return (await this.upload.ask("fold", { plan: this.plan })).plan;
  }

  async #drafted() {
    return { plan: (await this.upload.ask("draft", {})).plan, chosen: [], isEdited: false };
  }

  async #migrated() {
    const old = releasedEdits(this.upload);
    if (!old) return null;
    const state = { plan: (await this.upload.ask("refit", { plan: old.plan })).plan, chosen: ["sentences"], isEdited: true };
    if (this.#keep(state)) old.forget();
    return state;
  }

  #remember() {
    this.#past = [...this.#past, this.#state].slice(-MOST_UNDOS);
    this.#future = [];
  }

  // Another tab has edited this table.
  #adopt() {
    const kept = browser.get(this.#key);
    if (!kept || kept.saved === this.#saved) return;
    this.#saved = kept.saved;
    if (this.#typing.field !== "another tab") this.#remember();
    this.#show(kept);
    this.#typing = { field: "another tab", time: 0 };
  }

  #set(state, by) {
    const kept = browser.get(this.#key);
    if (kept && kept.saved !== this.#saved) {
      this.#past.push(kept);
      warn("Another tab has just edited this table too. Undo brings back its wording.");
    }
    if (!this.#keep(state)) warn("This browser cannot keep your edits. Download the plan before you leave the page.");
    this.#show(state, by);
  }

  #keep(state) {
    const saved = Date.now();
    const isKept = browser.set(this.#key, { ...state, name: this.upload.name, saved });
    if (isKept) this.#saved = saved;
    return isKept;
  }

  #show(state, by) {
    this.#state = state;
    this.#typing = { field: null, time: 0 };
    this.dispatchEvent(new CustomEvent("change", { detail: { by } }));
  }
}
