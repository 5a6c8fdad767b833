// An open table: its rows, and the panel beside them.

import { $, $$, counted, during, el, on, quoted, redraw, typedDuring } from "./dom.js";
import { askBetterWording } from "./better.js";
import { Editor } from "./editor.js";
import { explanation } from "./explanation.js";
import { Grid } from "./grid.js";
import { Notes } from "./notes.js";
import { Rows } from "./rows.js";
import { showSummary } from "./summary.js";

let grid;

// `current` gives the workspace that is open.
export function connectWorkspace(current) {
  grid = new Grid(
    $("#grid"),
    (...place) => current().choose(...place),
    (row) => current().tick(row),
  );
  const unlessOff =
    (act) =>
    ({ currentTarget }) =>
      currentTarget.ariaDisabled !== "true" && act(current());
  on(
    "#previous",
    "click",
    unlessOff(({ rows }) => rows.turnPage(-1)),
  );
  on(
    "#next",
    "click",
    unlessOff(({ rows }) => rows.turnPage(1)),
  );
  on(
    "#undo",
    "click",
    unlessOff(({ wording }) => wording.undo()),
  );
  on(
    "#redo",
    "click",
    unlessOff(({ wording }) => wording.redo()),
  );
  on("#first-row", "change", ({ target }) => current().rows.goTo(target.valueAsNumber));
  on("#find", "input", ({ target }) => current().rows.find(target.value));
  on("#summarise", "click", () => showSummary(current()));
  on("#untick", "click", () => current().untick());
  on("#better", "click", () => askBetterWording(current()));
  on("#start-over", "click", () => current().startOver());
  on(".tabs button", "click", ({ currentTarget }) => showPane(currentTarget.dataset.pane));
  addEventListener("keydown", (event) => {
    const key = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
    const hasOwnUndo = event.target.matches("textarea, input:not([type=checkbox])");
    if (!["z", "y"].includes(key) || hasOwnUndo || $("dialog[open]")) return;
    event.preventDefault();
    current()?.wording?.[key === "y" || event.shiftKey ? "redo" : "undo"]();
  });
}

// A narrow screen shows one pane at a time.
function showPane(pane) {
  $("#work").dataset.pane = pane;
  for (const button of $$(".tabs button")) button.ariaPressed = button.dataset.pane === pane;
}

export class Workspace {
  // The numbers of the rows that are chosen, to be compared or summarised.
  ticked = new Set();
  #editor;
  #notes;
  #remember;
  // The row that the panel is about.
  #row = null;
  #isClosed = false;

  // With a row model there is no plan, and so no `wording`.
  constructor(upload, wording, { first, remember, ...cures }) {
    Object.assign(this, { upload, wording });
    this.rows = new Rows(
      upload,
      first,
      () => wording?.plan ?? null,
      () => this.#drawRows(),
    );
    this.#remember = remember;
    this.#notes = new Notes(upload.table, cures);
    this.#editor = wording && new Editor(wording, (row) => this.showRow(row));
    wording?.addEventListener("change", ({ detail }) => {
      if (this.#isClosed) return;
      this.rows.refresh();
      this.#editor.changed(detail);
      this.#drawHistory();
    });
  }

  async show() {
    $("#find").value = "";
    showPane("rows");
    await this.rows.refresh();
    // The row with the fewest blanks shows the most of each sentence.
    const blanks = ({ omitted }) => omitted.filter(({ reason }) => ["missing", "grouped"].includes(reason)).length;
    this.#row = this.rows.page.descriptions.toSorted((one, other) => blanks(one) - blanks(other))[0]?.row ?? 1;
    if (this.#isClosed) return;
    if (this.wording) await this.#editor.show($("#panel"), this.#row);
    else if (this.upload.table.row_count) this.#explain();
    else redraw($("#panel"));
    this.#tellOfEdits();
    this.#drawHistory();
    this.#mark();
    for (const pane of $$(".scroller, .side")) pane.scrollTo(0, 0);
  }

  close() {
    this.#isClosed = true;
    for (const part of [this.rows, this.#editor, this.wording]) part?.close();
    this.upload.forget();
  }

  refresh() {
    this.rows.refresh();
    this.#editor?.changed({});
  }

  async choose(row, name, further) {
    if (!this.wording && row === null) return;
    const typed = await typedDuring(this.#turnTo(row ?? this.#row));
    showPane("side");
    this.#editor?.focusOn(name, further, typed);
  }

  async showRow(row) {
    showPane("rows");
    await this.rows.reveal(row);
    await this.#turnTo(row);
    grid.focusOn(row);
  }

  tick(row) {
    if (!this.ticked.delete(row)) this.ticked.add(row);
    this.#mark();
  }

  untick() {
    this.ticked.clear();
    this.#mark();
    $("#summarise").focus();
  }

  loadPlan(file) {
    return during("Reading the plan…", async () => {
      const unplanned = await this.wording.load(file);
      const [names, it] = [quoted(unplanned), unplanned.length > 1 ? "they are" : "it is"];
      const text = `${file.name} does not name ${names}, so ${it} not said. Tick a column under “Columns to say” to add it.`;
      this.tell(unplanned.length ? [{ text, isWarning: true }] : []);
    });
  }

  // Notes on the wording, in place of those before.
  tell(notes) {
    if (!this.#isClosed) this.#notes.ofWording(...notes);
  }

  async startOver() {
    await this.wording.startOver();
    this.tell([]);
  }

  #tellOfEdits() {
    if (this.wording?.isEdited)
      return this.tell([{ text: "Your earlier edits to this table are back. To drop them, choose Start over." }]);
    const other = this.wording?.namesake;
    const click = () => during("", () => this.wording.borrow(other).then(() => this.tell([])));
    if (other)
      this.tell([
        { text: "You edited the wording of another table with this name and these columns.", label: "Use that wording", click },
      ]);
  }

  async #turnTo(row) {
    this.#row = row;
    this.#mark();
    await (this.wording ? this.#editor.showRow(row) : this.#explain());
  }

  #drawHistory() {
    $("#undo").ariaDisabled = !this.wording?.canUndo;
    $("#redo").ariaDisabled = !this.wording?.canRedo;
  }

  #drawRows() {
    grid.draw(this.upload.table.columns, this.rows.page, this.wording?.plan.skip ?? []);
    this.#editor?.follow(this.rows.page);
    this.#mark();
    if (history.state?.first !== this.rows.placeInTable) this.#remember();
  }

  #mark() {
    const { descriptions, find } = this.rows.page;
    const { size } = this.ticked;
    grid.mark(this.#row, this.ticked);
    // A narrow screen hides the rows during an edit, so the one that is being edited is shown above the sentences.
    $("#preview").textContent = (descriptions.find(({ row }) => row === this.#row) ?? descriptions[0])?.text ?? "";
    $("#untick").hidden = !size;
    const verb = size === 2 || size === 3 ? "Compare" : "Summarise";
    $("#summarise").textContent = size ? `${verb} ${counted(size, "row")}` : find ? "Summarise these" : "Summarise";
  }

  #explain() {
    const row = this.#row;
    return during("", async () => {
      let content;
      try {
        content = explanation(await (await this.upload.post("tables", "explain", { row })).json(), this.upload.table.columns);
      } catch (error) {
        if (error.status !== 409) throw error;
        content = el("p", { class: "quiet" }, "This model writes each row’s sentence itself, and has no attention to show.");
      }
      if (row === this.#row && !this.#isClosed) redraw($("#panel"), content);
    });
  }
}
