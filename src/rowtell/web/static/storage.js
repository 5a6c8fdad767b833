// What survives a reload: the tab's place, each table's edits, and the last file that was opened.

const PREFIX = "rowtell.1.";

function store(area) {
  return {
    get(key) {
      try {
        return JSON.parse(window[area].getItem(PREFIX + key));
      } catch {
        return null;
      }
    },
    // Whether the value was kept. A browser may have storage turned off, or full.
    set(key, value) {
      try {
        if (value == null) window[area].removeItem(PREFIX + key);
        else window[area].setItem(PREFIX + key, JSON.stringify(value));
        return true;
      } catch {
        return false;
      }
    },
  };
}

export const tab = store("sessionStorage");
export const browser = store("localStorage");

// The kept file only spares opening it again, so a browser that cannot keep it is no fault.
async function files(mode, request) {
  const result = (pending) =>
    new Promise((resolve, reject) => {
      pending.onsuccess = () => resolve(pending.result);
      pending.onerror = () => reject(pending.error);
    });
  try {
    const opening = indexedDB.open(`${PREFIX}files`);
    opening.onupgradeneeded = () => opening.result.createObjectStore("files");
    const database = await result(opening);
    return await result(request(database.transaction("files", mode).objectStore("files"))).finally(() => database.close());
  } catch {
    return null;
  }
}

export const keptFile = (key) => files("readonly", (kept) => kept.get(key));
export const dropFile = (key) => files("readwrite", (kept) => kept.delete(key));

export function keepFile(key, file) {
  return files("readwrite", (kept) => {
    kept.clear();
    return kept.put(file, key);
  });
}
