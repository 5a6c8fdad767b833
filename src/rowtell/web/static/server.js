// The calls to the server.

import { tab } from "./storage.js";

const RETRY_MS = 1000;
let isAwaited = false;

export async function call(method, path, body, signal) {
  const isFile = body instanceof Blob;
  const headers = { "Content-Type": isFile ? "application/octet-stream" : "application/json" };
  if (tab.get("token")) headers.Authorization = `Bearer ${tab.get("token")}`;
  let reply;
  try {
    reply = await fetch(path, { method, headers, signal, body: isFile ? body : JSON.stringify(body) });
  } catch (error) {
    if (error.name === "AbortError") throw error;
    awaitServer();
    throw new Error(NO_ANSWER);
  }
  if (reply.ok) return reply;
  if (reply.status === 401) dispatchEvent(new Event("tokenrefused"));
  const { detail, sheets = [] } = await reply.json().catch(() => ({}));
  const message = reply.status === 401 ? "That token is not the server’s." : detail;
  throw Object.assign(new Error(message ?? `The server answered ${reply.status}.`), { status: reply.status, sheets });
}

export const NO_ANSWER = "The server does not answer. Check that rowtell serve is running. Your edits are kept.";

async function awaitServer() {
  if (isAwaited) return;
  isAwaited = true;
  do await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  while (!(await fetch("v1/health").catch(() => null))?.ok);
  isAwaited = false;
  dispatchEvent(new Event("serverback"));
}

// An uploaded table. If the server has forgotten it, the file is sent again.
export class Upload {
  #renewal = null;
  #isForgotten = false;

  // A source has a `name`, a `file`, and the options of its `reading`.
  constructor({ name, file, reading }, table) {
    Object.assign(this, { name, file, reading, table });
  }

  static async send(source) {
    if (!source.file)
      throw new Error(`Neither the server nor this browser has ${source.name} now. Open it again: your edits are kept.`);
    const options = Object.entries(source.reading).flatMap(([key, value]) => [value].flat().map((one) => [key, one]));
    const query = new URLSearchParams([["name", source.name.slice(-200)], ...options]);
    const reply = await call("POST", `v1/tables?${query}`, source.file);
    return new Upload(source, await reply.json());
  }

  // The upload that a tab had, or else a new one.
  static async resume(source, id) {
    try {
      return new Upload(source, await (await call("GET", `v1/tables/${id}`)).json());
    } catch (error) {
      if (error.status !== 404) throw error;
      return Upload.send(source);
    }
  }

  // `family` is "page" for the page's own routes, and "tables" for the documented ones.
  async post(family, route, body, signal) {
    const post = () => call("POST", `v1/${family}/${this.table.id}/${route}`, body, signal);
    const { id } = this.table;
    try {
      return await post();
    } catch (error) {
      if (error.status !== 404) throw error;
      if (this.#isForgotten) throw new DOMException("The table was closed.", "AbortError");
      if (id === this.table.id) await (this.#renewal ??= this.#renew().finally(() => (this.#renewal = null)));
      return post();
    }
  }

  async ask(route, body, signal) {
    return (await this.post("page", route, body, signal)).json();
  }

  async exportedRows() {
    return (await (await call("GET", `v1/tables/${this.table.id}`)).json()).exported_rows;
  }

  // A table that cannot be deleted now expires later.
  forget() {
    this.#isForgotten = true;
    call("DELETE", `v1/tables/${this.table.id}`).catch(() => {});
  }

  async #renew() {
    this.table.id = (await Upload.send(this)).table.id;
    dispatchEvent(new Event("tablerenewed"));
  }
}
