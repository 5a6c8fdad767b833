// Open and close tables, and connect the page's fixed controls.

import { $, $$, during, warn } from "./dom.js";
import { download } from "./download.js";
import { Grid } from "./grid.js";
import { call, Upload } from "./server.js";
import { dropFile, keepFile, keptFile, tab } from "./storage.js";
import { showPane, Workspace } from "./workspace.js";

const RESTORED = "Your earlier edits to this table are back. To drop them, choose Start over.";

const grid = new Grid($("#grid"), (row, name) => workspace.choose(row, name));
let workspace = null;
let fileKey = null;
let hasPlans = true;
let openings = 0;

function showView(name) {
  for (const part of $$("[data-view]")) part.hidden = part.dataset.view !== name;
}

function remember() {
  const { upload, firstRow } = workspace ?? {};
  tab.set("open", upload && { name: upload.name, table: upload.table, fileKey, firstRow });
}

function enter(next, notes) {
  workspace?.close();
  workspace = next;
  remember();
  showView("work");
  showPane("rows");
  workspace.show(notes);
}

const workspaceOf = (upload, firstRow = 1) => Workspace.of(upload, { grid, hasPlans, firstRow, remember });

function open(name, source, sheet = null) {
  const opening = ++openings;
  return during(`Reading ${name}…`, async () => {
    const file = await source;
    if (!file) throw new Error(`Open ${name} again to choose another sheet.`);
    const upload = await Upload.send(name, file, sheet);
    const next = await workspaceOf(upload).catch((error) => {
      upload.forget();
      throw error;
    });
    if (opening !== openings) return upload.forget();
    // A copy, since a browser refuses to read a file that has changed on disk.
    upload.file = new Blob([await file.arrayBuffer()]);
    await keepFile((fileKey = upload.table.id), upload.file);
    workspace?.upload.forget();
    enter(next, next.wording?.wasRestored ? [RESTORED] : []);
  });
}

function close() {
  workspace.close();
  workspace.upload.forget();
  dropFile(fileKey);
  workspace = null;
  remember();
  warn("");
  document.title = "Rowtell";
  showView("start");
  $("#choose").focus();
}

// Asking for a table that is not there gives 404 with the right token, and 401 with a wrong one.
const checkToken = () =>
  call("GET", "v1/tables/none").catch((error) => {
    if (error.status === 401) throw error;
  });

function begin() {
  return during("Opening…", async () => {
    const health = await (await call("GET", "v1/health")).json();
    hasPlans = !health.row_model;
    for (const part of $$("[data-needs-plan]")) part.hidden = !hasPlans;
    $("#side-title").textContent = $(".tabs [data-pane=side]").textContent = hasPlans ? "Wording" : "Why this sentence";
    if (health.needs_token && !tab.get("token")) return showView("token");
    if (health.needs_token) await checkToken();
    const place = tab.get("open");
    if (!place) return showView("start");
    fileKey = place.fileKey;
    try {
      enter(await workspaceOf(new Upload(place.name, await keptFile(fileKey), place.table), place.firstRow), []);
    } catch (error) {
      if (error.status !== 401) showView("start");
      throw error;
    }
  });
}

const on = (selector, event, listener) => $$(selector).forEach((element) => element.addEventListener(event, listener));

function onFile(button, input, take) {
  on(button, "click", () => $(input).click());
  on(input, "change", ({ target }) => {
    if (target.files[0]) take(target.files[0]);
    target.value = "";
  });
}

function onSubmit(form, submit) {
  on(form, "submit", (event) => {
    event.preventDefault();
    submit();
  });
}

function connectOpening() {
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  onFile("#choose", "#file", (file) => open(file.name, file));
  onSubmit("#paste-form", () => open("Pasted cells", new Blob([$("#cells").value])));
  on("[data-example]", "click", ({ currentTarget: { dataset } }) =>
    open(dataset.example, call("GET", `examples/${dataset.example}`).then((reply) => reply.blob())),
  );
  on("#sheet", "change", async ({ target }) => {
    await open(workspace.upload.name, workspace.upload.file, target.value);
    target.value = workspace?.upload.table.sheet;
  });
  on("#close", "click", close);
  addEventListener("paste", ({ target, clipboardData }) => {
    const text = clipboardData.getData("text/plain");
    if (text && $("#choose").checkVisibility() && target !== $("#cells")) open("Pasted cells", new Blob([text]));
  });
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
    if (workspace?.wording && file.name.endsWith(".toml")) workspace.wording.load(file);
    else open(file.name, file);
  });
}

function connectWorkspace() {
  const turn = (step) => ({ currentTarget }) => currentTarget.ariaDisabled !== "true" && workspace.turnPage(step);
  on("#previous", "click", turn(-1));
  on("#next", "click", turn(1));
  on("#first-row", "change", ({ target }) => workspace.goTo(target.valueAsNumber));
  on(".tabs button", "click", ({ currentTarget }) => showPane(currentTarget.dataset.pane));
  on("#undo", "click", () => workspace.wording.undo());
  on("#start-over", "click", () => workspace.wording.startOver());
  onFile("#open-plan", "#plan-file", (file) => workspace.wording.load(file));
  on("[data-format]", "click", ({ currentTarget }) => {
    $("#downloads").hidePopover();
    download(workspace.upload, workspace.plan, currentTarget.dataset.format);
  });
  addEventListener("tablerenewed", () => workspace && remember());
}

function connectToken() {
  onSubmit("#token-form", () => {
    tab.set("token", $("#token").value);
    begin();
  });
  addEventListener("tokenrefused", () => {
    tab.set("token", null);
    showView("token");
  });
}

on("#alert button", "click", () => warn(""));
connectOpening();
connectWorkspace();
connectToken();
begin();
