// What survives a reload: the token, each table's edits, and the files of recent tables.

const PREFIX = "rowtell.2.";
const EDITS = "edits.";
const MOST_FILES = 12;

export function store(area, prefix) {
  const guarded =
    (work, otherwise) =>
    (...given) => {
      try {
        return work(window[area], ...given);
      } catch {
        return otherwise; // a browser may have storage turned off, or full
      }
    };
  return {
    get: guarded((kept, key) => JSON.parse(kept.getItem(prefix + key)), null),
    keys: guarded(
      (kept) =>
        Object.keys(kept)
          .filter((key) => key.startsWith(prefix))
          .map((key) => key.slice(prefix.length)),
      [],
    ),
    // Whether the value was kept.
    set: guarded((kept, key, value) => {
      if (value == null) kept.removeItem(prefix + key);
      else kept.setItem(prefix + key, JSON.stringify(value));
      return true;
    }, false),
  };
}

export const tab = store("sessionStorage", PREFIX);
export const browser = store("localStorage", PREFIX);
export const storageKey = (key) => PREFIX + key;

// Edits belong to a file's content, since another file with its name may need other words.
export const editsKey = ({ digest, sheet, columns }) => EDITS + JSON.stringify([digest, sheet, columns]);

export function keptEdits() {
  const keys = browser.keys().filter((key) => key.startsWith(EDITS));
  return keys.map((key) => ({ key, digest: JSON.parse(key.slice(EDITS.length))[0] }));
}

// Gives a request's result once it is stored, or null. Kept files only spare opening them again.
export async function inFiles(name, mode, request) {
  try {
    const database = await new Promise((resolve, reject) => {
      const opening = indexedDB.open(name);
      opening.onupgradeneeded = () => opening.result.createObjectStore("files");
      Object.assign(opening, { onsuccess: () => resolve(opening.result), onerror: reject });
    });
    return await new Promise((resolve, reject) => {
      const transaction = database.transaction("files", mode);
      const pending = request(transaction.objectStore("files"));
      Object.assign(transaction, { oncomplete: () => resolve(pending.result), onabort: reject });
    }).finally(() => database.close());
  } catch {
    return null;
  }
}

const tables = (mode, request) => inFiles(`${PREFIX}files`, mode, request);

// A kept table has its `key`, `name`, `file` and `reading`, a line `about` it, and when it was `opened`.
export const keptTable = (key) => tables("readonly", (kept) => kept.get(key));
export const dropTable = (key) => tables("readwrite", (kept) => kept.delete(key));
export const recentTables = async () =>
  ((await tables("readonly", (kept) => kept.getAll())) ?? []).sort((one, other) => other.opened - one.opened);

// Pasted cells may exist nowhere else, so they never make way for newer tables.
export async function keepTable(table) {
  const isKept = await tables("readwrite", (kept) => kept.put({ ...table, opened: Date.now() }, table.key));
  for (const { key } of (await recentTables()).filter(({ isPasted }) => !isPasted).slice(MOST_FILES)) await dropTable(key);
  return Boolean(isKept);
}

export function forgetTable(key) {
  for (const edits of keptEdits()) if (edits.digest === key) browser.set(edits.key, null);
  return dropTable(key);
}
