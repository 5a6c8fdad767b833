// What version 0.1.0 kept in a browser: format 1 plans under a file's name, and the last file under its upload's id.

import { inFiles, keepTable, store } from "./storage.js";

const PREFIX = "rowtell.1.";
const NAMELESS = "Your last table";
const edits = store("localStorage", `${PREFIX}edits.`);
const tab = store("sessionStorage", PREFIX);
const files = (mode, request) => inFiles(`${PREFIX}files`, mode, request);

// Make the kept file a recent table. Gives the place that this tab had in it, if it had one.
export async function migrateKeptFile() {
  if (!(await indexedDB.databases().catch(() => [])).some(({ name }) => name === `${PREFIX}files`)) return null;
  const open = tab.get("open");
  let place = null;
  for (const key of (await files("readonly", (kept) => kept.getAllKeys())) ?? []) {
    // Only the tab that had it open knows its name.
    const { name = NAMELESS, table, firstRow } = open?.fileKey === key ? open : {};
    const reading = table?.sheets.length > 1 ? { sheet: table.sheet } : {};
    const file = await files("readonly", (kept) => kept.get(key));
    if (!(await keepTable({ key, name, file, reading, about: "Kept by an earlier version", isPasted: true }))) return null;
    if (table) place = { key, name, reading, first: firstRow };
  }
  tab.set("open", null);
  indexedDB.deleteDatabase(`${PREFIX}files`);
  return place;
}

export function releasedEdits({ name, table }) {
  const fits = (key) => {
    const [file, ...rest] = JSON.parse(key);
    return [file, NAMELESS].includes(name) && JSON.stringify(rest) === JSON.stringify([table.sheet, table.columns]);
  };
  const key = edits.keys().find(fits);
  // A nameless table only borrows them, since they may be another file's.
  return key && { plan: edits.get(key).plan, forget: () => name === NAMELESS || edits.set(key, null) };
}
