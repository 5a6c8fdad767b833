// The calls to the server.

import { tab } from "./storage.js";

export async function call(method, path, body, signal) {
  const isFile = body instanceof Blob;
  const headers = { "Content-Type": isFile ? "application/octet-stream" : "application/json" };
  if (tab.get("token")) headers.Authorization = `Bearer ${tab.get("token")}`;
  let reply;
  try {
    reply = await fetch(path, { method, headers, signal, body: isFile ? body : JSON.stringify(body) });
  } catch (error) {
    if (error.name === "AbortError") throw error;
    throw new Error("The server does not answer. Check that rowtell serve is running. Your edits are kept.");
  }
  if (reply.ok) return reply;
  if (reply.status === 401) dispatchEvent(new Event("tokenrefused"));
  const { detail } = await reply.json().catch(() => ({}));
  const message = reply.status === 401 ? "That token is not the server’s." : detail;
  throw Object.assign(new Error(message ?? `The server answered ${reply.status}.`), { status: reply.status });
}

// An uploaded table. If the server has forgotten it, the file is sent again.
export class Upload {
  #renewal = null;

  constructor(name, file, table) {
    Object.assign(this, { name, file, table });
  }

  static async send(name, file, sheet) {
    const query = new URLSearchParams({ name: name.slice(-200), ...(sheet != null && { sheet }) });
    const reply = await call("POST", `v1/tables?${query}`, file);
    return new Upload(name, file, await reply.json());
  }

  async post(route, body, signal) {
    const post = () => call("POST", `v1/tables/${this.table.id}/${route}`, body, signal);
    const { id } = this.table;
    try {
      return await post();
    } catch (error) {
      if (error.status !== 404) throw error;
      if (id === this.table.id) await (this.#renewal ??= this.#renew().finally(() => (this.#renewal = null)));
      return post();
    }
  }

  async ask(route, body) {
    return (await this.post(route, body)).json();
  }

  async exportedRows() {
    return (await (await call("GET", `v1/tables/${this.table.id}`)).json()).exported_rows;
  }

  // A table that cannot be deleted now expires later.
  forget() {
    call("DELETE", `v1/tables/${this.table.id}`).catch(() => {});
  }

  async #renew() {
    if (!this.file) throw new Error(`The server no longer has ${this.name}. Open it again: your edits are kept.`);
    const { sheet, sheets } = this.table;
    this.table.id = (await Upload.send(this.name, this.file, sheets.length > 1 ? sheet : null)).table.id;
    dispatchEvent(new Event("tablerenewed"));
  }
}
