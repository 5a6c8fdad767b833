// Save the plan or the described table, with progress where it takes a while.

import { $, counted, el, number, report, warn } from "./dom.js";

const ENDINGS = {
  csv: "-described.csv",
  xlsx: "-described.xlsx",
  jsonl: "-described.jsonl",
  text: "-described.txt",
  plan: "-plan.toml",
};
const POLL_MS = 300;
const KEEP_MS = 60_000;

export async function download({ upload, wording }, format) {
  const dialog = $("#exporting");
  const stop = new AbortController();
  const total = upload.table.row_count;
  let done = 0;
  const showProgress = async () => {
    if (!dialog.open) dialog.showModal();
    done = (await upload.exportedRows().catch(() => null)) ?? done;
    draw(dialog, done, total);
  };
  warn("");
  draw(dialog, 0, total);
  dialog.addEventListener("close", () => stop.abort(), { signal: stop.signal });
  const polling = setInterval(showProgress, POLL_MS);
  try {
    const reply = await upload.post("tables", "export", { plan: await wording?.folded(), format }, stop.signal);
    save(await reply.blob(), upload.name.replace(/(?<=.)\.[^.]*$/, "") + ENDINGS[format]);
  } catch (error) {
    report(error);
  } finally {
    clearInterval(polling);
    stop.abort();
    dialog.close();
  }
}

function draw(dialog, done, total) {
  Object.assign($("progress", dialog), { max: total, value: done });
  $("p", dialog).textContent = `${number(done)} of ${counted(total, "row")}`;
}

function save(blob, name) {
  const href = URL.createObjectURL(blob);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_MS);
}
