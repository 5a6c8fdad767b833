// The page of rows that is on show, among all the table's or those that were found.

import { $, counted, number, report, warn } from "./dom.js";

const PAGE_ROWS = 25;
const PAGE_CELLS = 1000;

export class Rows {
  // The server's latest reply, with the `find` and `first` that it was asked for.
  page = { descriptions: [], rows: [], unsaid: [], doubtful: [], found: 0, find: "", first: 1 };
  #upload;
  #plan;
  #drawn;
  #wanted;
  #asking = null;
  #isStale = false;
  #hasWarned = false;

  // `plan` gives the plan to describe by, and `drawn` is called with each new page.
  constructor(upload, first, plan, drawn) {
    this.#upload = upload;
    this.#plan = plan;
    this.#drawn = drawn;
    this.#wanted = { find: "", first };
    this.size = Math.max(1, Math.min(PAGE_ROWS, Math.floor(PAGE_CELLS / upload.table.columns.length)));
  }

  get placeInTable() {
    return this.#wanted.find ? 1 : this.#wanted.first;
  }

  close() {
    this.#drawn = null;
  }

  find(text) {
    return this.#turn({ find: text.trim(), first: 1 });
  }

  turnPage(step) {
    return this.goTo(this.#wanted.first + step * this.size);
  }

  goTo(first) {
    return this.#turn({ ...this.#wanted, first: Math.max(1, Math.min(Math.trunc(first) || 1, this.page.found)) });
  }

  async reveal(row) {
    if (this.page.descriptions.some((record) => record.row === row)) return;
    $("#find").value = "";
    await this.#turn({ find: "", first: row - ((row - 1) % this.size) });
  }

  // One request at a time, so that fast typing neither queues them up nor shows them out of order.
  refresh() {
    this.#isStale = true;
    return (this.#asking ??= this.#askWhileStale());
  }

  #turn(wanted) {
    this.#wanted = wanted;
    $(".scroller").scrollTop = 0;
    return this.refresh();
  }

  async #askWhileStale() {
    do {
      this.#isStale = false;
      const wanted = this.#wanted;
      try {
        this.page = { ...(await this.#upload.ask("rows", { plan: this.#plan(), ...wanted, count: this.size })), ...wanted };
        if (this.#hasWarned && this.#drawn) warn("");
        this.#hasWarned = false;
      } catch (error) {
        // A turn that failed does not count.
        if (this.page.find === this.#wanted.find && this.page.found) this.#wanted = { ...this.#wanted, first: this.page.first };
        this.#hasWarned = true;
        if (this.#drawn) report(error);
      }
      if (this.#drawn) this.#draw();
    } while (this.#isStale && this.#drawn);
    this.#asking = null;
  }

  #draw() {
    const { descriptions, found, find, first } = this.page;
    const last = first + descriptions.length - 1;
    $("#pager").hidden = found <= this.size;
    $("#first-row").value = first;
    $("#last-row").textContent = `to ${number(last)} of ${number(found)}${find && " found"}`;
    $("#previous").ariaDisabled = first <= 1;
    $("#next").ariaDisabled = last >= found;
    $("#found").textContent = find && (found ? `${counted(found, "row")} found` : "No row has that");
    this.#drawn();
  }
}
