// The start screen, and the ways to open a table from it.

import { $, el, on, onFile, redraw } from "./dom.js";
import { pasted } from "./paste.js";
import { call } from "./server.js";
import { forgetTable, recentTables } from "./storage.js";

// `open` takes a source, whose `file` may be a promise.
export function connectStart(open) {
  let copied = {};
  const oneKind = (text) => text.replaceAll("\r\n", "\n");
  onFile("#choose", "#file", (file) => open({ name: file.name, file, reading: {} }));
  on("[data-example]", "click", ({ currentTarget: { dataset } }) => {
    open({ name: dataset.example, file: call("GET", `examples/${dataset.example}`).then((reply) => reply.blob()), reading: {} });
  });
  on("#paste-form", "submit", (event) => {
    event.preventDefault();
    const text = $("#cells").value;
    open(pasted(text, text === copied.text ? copied.html : ""));
  });
  addEventListener("paste", ({ target, clipboardData }) => {
    if (!$("#choose").checkVisibility()) return;
    copied = { text: oneKind(clipboardData.getData("text/plain")), html: clipboardData.getData("text/html") };
    if (copied.text && target !== $("#cells")) open(pasted(copied.text, copied.html));
  });
}

export async function drawRecent(open) {
  const item = (table, at) => {
    const forget = async () => {
      await forgetTable(table.key);
      await drawRecent(open);
      ($("#recent button") ?? $("#choose")).focus();
    };
    return el(
      "li",
      {},
      el(
        "button",
        { click: () => open(table), "data-key": `recent:${at}` },
        el("b", {}, table.name),
        el("span", {}, table.about),
      ),
      el(
        "button",
        {
          class: "plain",
          "aria-label": `Forget ${table.name}`,
          title: "Delete this browser’s copy, and your edits",
          click: forget,
        },
        "Forget",
      ),
    );
  };
  const tables = await recentTables();
  $("#recent").hidden = !tables.length;
  redraw($("#recent ul"), tables.map(item));
}
