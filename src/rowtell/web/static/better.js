// Have a language model word the table: the server's, or any to which the user takes the request.

import { dialog, during, el, field, quoted, report, warn } from "./dom.js";

const PAUSE_MS = 300;

export function askBetterWording(workspace) {
  new BetterWording(workspace).refresh();
}

class BetterWording {
  #workspace;
  #box;
  #replies = [];
  #asked = 0;
  #timer;
  #closing = new AbortController();
  #style = el("input", { placeholder: "Friendly shop copy", maxlength: 300 });
  #language = el("input", { placeholder: "A code, such as de", maxlength: 20, autocapitalize: "none" });
  #headersOnly = el("input", { type: "checkbox" });
  #about = el("p", { role: "status" });
  #request = el("textarea", { class: "request", readonly: true, rows: 7, "aria-label": "The request" });
  #reply = el("textarea", {
    rows: 3,
    required: true,
    spellcheck: "false",
    "aria-label": "The model’s reply",
    placeholder: "Paste the reply here",
  });
  #send = el("button", { class: "primary", hidden: true, click: () => this.#ask({ use_llm: true }) });
  #copy = el("button", { click: () => this.#copyRequest() }, "Copy the request");

  constructor(workspace) {
    this.#workspace = workspace;
    const input = () => {
      this.#replies = [];
      this.#show(null);
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.refresh(), PAUSE_MS);
    };
    const submit = (event) => {
      event.preventDefault();
      this.#ask({ replies: [...this.#replies, this.#reply.value] });
    };
    this.#box = dialog(
      "Better wording",
      el("p", { class: "quiet" }, "A language model words the table once, and Rowtell checks its wording. It writes no value."),
      el(
        "div",
        { input },
        el("div", { class: "fields" }, field("Style", this.#style), field("Language", this.#language)),
        el("label", { class: "switch" }, this.#headersOnly, "Send the headings only, and no cell"),
      ),
      this.#about,
      this.#request,
      el("footer", {}, this.#copy, this.#send),
      el("form", { submit }, this.#reply, el("footer", {}, el("button", {}, "Use this reply"))),
    );
    this.#box.classList.add("wide");
    this.#box.addEventListener("close", () => this.#closing.abort());
  }

  // Nothing is sent to a model for this.
  async refresh() {
    const asked = this.#show(null);
    try {
      const answer = await this.#post({});
      if (asked !== this.#asked) return;
      warn("");
      this.#show(answer);
    } catch (error) {
      if (asked === this.#asked) report(error);
    }
  }

  #post(more) {
    const { upload, wording, rows } = this.#workspace;
    const unsaid = [...rows.page.unsaid, ...wording.plan.skip];
    const wishes = {
      subject: wording.chosen("subject")?.filter((name) => !unsaid.includes(name)),
      noun: wording.chosen("noun"),
      left_out: unsaid,
      style: this.#style.value.trim() || null,
      language: this.#language.value.trim() || null,
      headers_only: this.#headersOnly.checked,
    };
    return upload.ask("reword", { ...wishes, ...more }, this.#closing.signal);
  }

  // Only a request that is on show can be sent or copied.
  #show(answer) {
    this.#send.disabled = this.#copy.disabled = !answer;
    if (!answer) return ++this.#asked;
    const { requests, contents, llm, plan } = answer;
    const next =
      requests.length > 1 ? ` It goes in parts, and ${requests.length} are left: copy one, paste its reply, and so on.` : "";
    const repair =
      "The new wording is in use, but some of it failed the checks. To have it mended, give the model this request too.";
    this.#about.textContent = plan ? repair : `This is what would be sent: ${contents}.${next}`;
    this.#request.value = requests.join("\n\n────────\n\n");
    Object.assign(this.#send, { hidden: !llm || this.#replies.length > 0, textContent: `Send to ${llm}` });
    Object.assign(this.#copy, { value: requests[0], textContent: "Copy the request" });
    return ++this.#asked;
  }

  // A page that is not served over HTTPS or from this machine has no `navigator.clipboard`.
  #copyRequest() {
    this.#request.focus();
    this.#request.setSelectionRange(0, this.#copy.value.length);
    this.#copy.textContent = document.execCommand("copy") ? "Copied" : "Copy the selected text";
    this.#copy.focus();
  }

  async #ask(more) {
    const [about, controls] = [this.#about.textContent, [...this.#box.querySelectorAll("input, footer button")]];
    this.#about.textContent = more.use_llm ? "Waiting for the model. This can take a few minutes." : "Checking the reply…";
    for (const control of controls) control.disabled = true;
    const answer = await during("", () => this.#post(more));
    for (const control of controls) control.disabled = false;
    this.#about.textContent = about;
    if (answer?.plan) this.#use(answer);
    if (answer?.plan && (more.use_llm || !answer.requests.length)) return this.#box.close();
    (answer ? this.#copy : this.#reply).focus();
    if (!answer) return;
    [this.#replies, this.#reply.value] = [more.replies, ""];
    this.#show(answer);
  }

  #use({ plan, warnings, left_out }) {
    const text = `The model’s wording is in use${left_out.length ? `, which leaves out ${quoted(left_out)}` : ""}. Undo brings back the one before.`;
    this.#workspace.wording.replace(plan);
    this.#workspace.tell([{ text }, ...warnings.map((warning) => ({ text: warning, isWarning: true }))]);
  }
}
