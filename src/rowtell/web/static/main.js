// Open and close tables, and connect the page's fixed controls.

import { $, $$, counted, during, el, on, onFile, redraw, warn } from "./dom.js";
import { download } from "./download.js";
import { optionsIn, withoutOptions } from "./messages.js";
import { migrateKeptFile } from "./migration.js";
import { askReading, isReadingOption } from "./reading.js";
import { call, NO_ANSWER, Upload } from "./server.js";
import { connectStart, drawRecent } from "./start.js";
import { dropTable, keepTable, keptTable, tab } from "./storage.js";
import { Wording } from "./wording.js";
import { connectWorkspace, Workspace } from "./workspace.js";

let health = null;
// The file on show, and its workspace if it could be read.
let source = null;
let workspace = null;
// The opening in progress, which gives whether it ended in a workspace.
let opening = null;
let openings = 0;

function showView(name) {
  for (const part of $$("[data-view]")) part.hidden = !part.dataset.view.split(" ").includes(name);
}

// A tab's place is an entry in its history, so that a reload keeps it and Back leaves it.
function remember() {
  const { key, name, reading } = source;
  const place = { key, name, reading, id: workspace?.upload.table.id, first: workspace?.rows.placeInTable };
  history[history.state ? "replaceState" : "pushState"](place, "");
}

function leave() {
  for (const box of $$("dialog[open]")) box.close();
  workspace?.close();
  workspace = source = null;
}

async function showStart() {
  openings++;
  opening = null;
  leave();
  document.title = "Rowtell";
  showView(null);
  await drawRecent(open);
  if (!source) showView("start");
}

function showSource(next, sheets, sheet) {
  leave();
  source = next;
  document.title = `${source.name} · Rowtell`;
  $("#table-name").textContent = source.name;
  $("#sheet-choice").hidden = sheets.length < 2;
  const options = sheets.map((name) => el("option", { value: name, selected: name === sheet }, name));
  redraw($("#sheet"), !sheet && el("option", { value: "", hidden: true }, "Choose one"), options);
  $("#cells").value = "";
}

// `place` is where a tab was in this table. Its upload may still be on the server.
function open(given, place = {}) {
  const turn = ++openings;
  opening = during(`Reading ${given.name}…`, async () => {
    const next = { ...given, file: await given.file };
    let upload;
    try {
      upload = await (place.id ? Upload.resume(next, place.id) : Upload.send(next));
      // A copy, since a browser refuses to read a file that has changed on disk.
      if (next.file instanceof File) upload.file = next.file = new Blob([await next.file.arrayBuffer()]);
      const wording = health.row_model ? null : await Wording.of(upload);
      if (turn === openings && !place.id) await keep(next, upload.table);
      if (turn === openings) return await enter(next, upload, wording, place.first);
      wording?.close();
    } catch (error) {
      upload?.forget();
      if (turn !== openings) return false;
      if (upload || !error.status) throw error;
      return showUnread(next, error);
    }
    upload.forget();
    return false;
  }).finally(() => turn === openings && (opening = null));
  return opening;
}

async function keep(next, { digest, columns, row_count }) {
  const old = next.key;
  Object.assign(next, { key: digest, about: `${counted(row_count, "row")} of ${columns.slice(0, 12).join(", ")}` });
  if ((await keepTable(next)) && old && old !== digest) await dropTable(old);
}

async function enter(next, upload, wording, first = 1) {
  const { sheets, sheet, row_count, columns } = upload.table;
  showSource(next, sheets, sheet);
  $("#table-size").textContent = `${counted(row_count, "row")}, ${counted(columns.length, "column")}`;
  const entered = (workspace = new Workspace(upload, wording, { first, remember, changeReading, readSheet }));
  remember();
  await entered.show();
  if (workspace === entered) showView("work");
  return true;
}

// A file stays open if another sheet or another reading may cure it.
function showUnread(next, error) {
  const [option] = optionsIn(error.message).filter(isReadingOption);
  const isSameFile = next.file === source?.file;
  const sheets = isSameFile ? $$("#sheet option:not([hidden])").map(({ value }) => value) : error.sheets;
  if (error.status === 401 || !(option || sheets.length > 1 || isSameFile)) throw error;
  showSource(next, sheets, next.reading.sheet);
  remember();
  $("#table-size").textContent = "";
  $("#unread-cause").textContent =
    withoutOptions(error.message) + (sheets.length > 1 ? " You can also choose another sheet." : "");
  $("#settle").onclick = () => changeReading(option);
  showView("unread");
  $("#settle").focus();
}

function changeReading(option) {
  askReading(source.reading, workspace?.upload.table.columns ?? [], (reading) => open({ ...source, reading }), option);
}

function readSheet(sheet) {
  const { input_format, encoding } = source.reading;
  return open({ ...source, reading: { sheet, ...(input_format && { input_format }), ...(encoding && { encoding }) } });
}

async function goTo(place) {
  if (place?.key) {
    const { key, name, reading } = place;
    await open({ ...(await keptTable(key)), key, name, reading }, place);
  }
  if (!place?.key || !(source || opening || $("#token").checkVisibility())) await showStart();
}

// Asking for a table that is not there gives 404 with the right token, and 401 with a wrong one.
const checkToken = () =>
  call("GET", "v1/tables/none").catch((error) => {
    if (error.status === 401) throw error;
  });

function begin() {
  return during("Opening…", async () => {
    health = await (await call("GET", "v1/health")).json();
    document.body.classList.toggle("row-model", health.row_model);
    $("#side-title").textContent = $(".tabs [data-pane=side]").textContent = health.row_model ? "Why this sentence" : "Wording";
    if (health.needs_token && !tab.get("token")) return showView("token");
    if (health.needs_token) await checkToken();
    await goTo((await migrateKeptFile()) ?? history.state);
  });
}

function connectDropping() {
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    document.body.classList.remove("dropping");
    const [file] = event.dataTransfer.files;
    if (workspace?.wording && file.name.endsWith(".toml")) workspace.loadPlan(file);
    else open({ name: file.name, file, reading: {} });
  });
}

function connectTable() {
  on("#close", "click", () => history.back());
  addEventListener("popstate", async ({ state }) => {
    warn("");
    await goTo(state);
    if (!source) $("#choose").focus();
  });
  on("#sheet", "change", async ({ target }) => {
    await readSheet(target.value);
    if (workspace && !opening) target.value = workspace.upload.table.sheet;
  });
  on("#reading", "click", () => changeReading());
  onFile("#open-plan", "#plan-file", (file) => workspace.loadPlan(file));
  on("[data-format]", "click", async ({ currentTarget }) => {
    $("#downloads").hidePopover();
    // The table that was asked for last is the one that is meant.
    let isOpen = true;
    while (opening) isOpen = await opening;
    if (isOpen && workspace) download(workspace, currentTarget.dataset.format);
  });
  addEventListener("tablerenewed", () => workspace && remember());
}

function connectServer() {
  on("#token-form", "submit", (event) => {
    event.preventDefault();
    tab.set("token", $("#token").value);
    begin();
  });
  addEventListener("tokenrefused", () => {
    tab.set("token", null);
    showView("token");
  });
  addEventListener("serverback", () => {
    if ($("#alert p").textContent === NO_ANSWER) warn("");
    if (health) workspace?.refresh();
    else begin();
  });
}

on("#alert button", "click", () => warn(""));
connectStart(open);
connectDropping();
connectTable();
connectWorkspace(() => workspace);
connectServer();
begin();
