// An open table: the page of rows that is shown, and the panel beside it.

import { $, $$, counted, during, el, number, redraw, report } from "./dom.js";
import { Editor } from "./editor.js";
import { explanation } from "./explanation.js";
import { Wording } from "./wording.js";

const PAGE_ROWS = 25;
const PAGE_CELLS = 2500;

export class Workspace {
  #grid;
  #editor = null;
  #samples = new Map();
  #isAsking = false;
  #isStale = false;
  #isClosed = false;
  #explained = null;
  #previewed = null;
  #remember;

  // With a row model there is no plan, and so no `wording`.
  static async of(upload, { grid, hasPlans, firstRow, remember }) {
    const self = new Workspace();
    Object.assign(self, { upload, firstRow, wording: hasPlans ? await Wording.of(upload) : null });
    self.#grid = grid;
    self.#remember = remember;
    self.page = await self.#ask();
    return self;
  }

  get plan() {
    return this.wording?.plan ?? null;
  }

  get #pageRows() {
    return Math.max(1, Math.min(PAGE_ROWS, Math.floor(PAGE_CELLS / this.upload.table.columns.length)));
  }

  show(extraNotes) {
    const { columns, row_count, sheets, sheet, notes } = this.upload.table;
    document.title = `${this.upload.name} · Rowtell`;
    $("#table-name").textContent = this.upload.name;
    $("#table-size").textContent = `${counted(row_count, "row")}, ${counted(columns.length, "column")}`;
    $("#sheet-choice").hidden = sheets.length < 2;
    redraw($("#sheet"), sheets.map((name) => el("option", { value: name, selected: name === sheet }, name)));
    const fallback = this.plan?.fallback ? ["The phrase model could not be had, so the wording is plainer."] : [];
    const told = [...extraNotes, ...fallback, ...notes.filter((note) => !note.includes("To read another, use --sheet"))];
    redraw($("#notes"), told.map((note) => el("li", {}, note)));
    this.#drawRows();
    for (const pane of $$(".scroller, .side")) pane.scrollTo(0, 0);
    if (this.wording) this.#showEditor();
    else this.#explain(this.page.descriptions[0]?.row);
  }

  close() {
    this.#isClosed = true;
  }

  turnPage(step) {
    this.goTo(this.firstRow + step * this.#pageRows);
  }

  goTo(row) {
    this.firstRow = Math.max(1, Math.min(Math.trunc(row) || 1, this.upload.table.row_count));
    this.#remember();
    $(".scroller").scrollTop = 0;
    this.#refresh();
  }

  choose(row, name) {
    if (this.wording ? name === null : row === null) return;
    showPane("side");
    this.#previewed = row;
    this.#drawPreview();
    if (this.wording) this.#editor.focusOn(name);
    else this.#explain(row);
  }

  #showEditor() {
    const { columns } = this.upload.table;
    for (const [position, name] of columns.entries()) {
      const isSaid = (_, at) => !this.page.descriptions[at].omitted.some((one) => one.column === name && one.reason === "missing");
      const cell = this.page.rows.find(isSaid)?.[position];
      if (cell) this.#samples.set(name, cell.slice(0, 60));
    }
    this.#editor = new Editor($("#panel"), this.wording, columns, this.#samples);
    this.#editor.draw();
    $("#undo").disabled = true;
    this.wording.addEventListener("change", ({ detail }) => {
      if (this.#isClosed) return;
      this.#refresh();
      if (!detail.typing) this.#editor.draw();
      $("#undo").disabled = !this.wording.canUndo;
    });
  }

  async #ask() {
    const { plan } = this;
    const page = await this.upload.ask("describe", { plan, first_row: this.firstRow, count: this.#pageRows });
    return { ...page, plan };
  }

  // One request at a time, so that fast typing neither queues them up nor shows them out of order.
  async #refresh() {
    this.#isStale = true;
    if (this.#isAsking) return;
    this.#isAsking = true;
    while (this.#isStale && !this.#isClosed) {
      this.#isStale = false;
      try {
        this.page = await this.#ask();
        if (!this.#isClosed) this.#drawRows();
      } catch (error) {
        report(error);
      }
    }
    this.#isAsking = false;
  }

  #drawRows() {
    const { columns, row_count } = this.upload.table;
    const { descriptions, plan } = this.page;
    const [first, last] = [descriptions[0]?.row ?? 0, descriptions.at(-1)?.row ?? 0];
    this.#grid.draw(columns, this.page, plan);
    this.#drawPreview();
    $("#pager").hidden = row_count <= this.#pageRows;
    $("#first-row").value = first;
    $("#last-row").textContent = `to ${number(last)} of ${number(row_count)}`;
    $("#previous").ariaDisabled = first <= 1;
    $("#next").ariaDisabled = last >= row_count;
    this.#markExplained();
  }

  // A narrow screen hides the rows during an edit, so the one that was tapped is shown above the phrases.
  #drawPreview() {
    const { descriptions } = this.page;
    $("#preview").textContent = (descriptions.find(({ row }) => row === this.#previewed) ?? descriptions[0])?.text ?? "";
  }

  #explain(row) {
    if (row === undefined) return redraw($("#panel"));
    this.#explained = row;
    this.#markExplained();
    return during("", async () => {
      let content;
      try {
        content = explanation(await this.upload.ask("explain", { row }), this.upload.table.columns);
      } catch (error) {
        if (error.status !== 409) throw error;
        content = el("p", { class: "quiet" }, "This model writes each row’s sentence itself, and has no attention to show.");
      }
      if (row === this.#explained && !this.#isClosed) redraw($("#panel"), content);
    });
  }

  #markExplained() {
    if (this.wording) return;
    for (const line of $$("#grid tbody tr")) line.ariaSelected = Number(line.dataset.row) === this.#explained;
  }
}

// A narrow screen shows one pane at a time.
export function showPane(pane) {
  $("#work").dataset.pane = pane;
  for (const button of $$(".tabs button")) button.ariaPressed = button.dataset.pane === pane;
}
