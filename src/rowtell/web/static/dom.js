// Every text reaches the page as a text node, so a cell that holds HTML stays text.

import { withoutOptions } from "./messages.js";

// A value no longer than this stays on one line.
export const UNBROKEN_LENGTH = 12;

export const $ = (selector, root = document) => root.querySelector(selector);
export const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];

// A function among the attributes listens for the event of that name. False and null are left out.
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat(Infinity).filter((child) => child !== false && child != null));
  return element;
}

// Replace the children, and give the focus back to the one that has the same data-key.
export function redraw(root, ...children) {
  const { dataset, selectionStart, selectionEnd } = document.activeElement ?? {};
  const key = root.contains(document.activeElement) && dataset.key;
  root.replaceChildren(...children.flat(Infinity).filter(Boolean));
  const again = key && byKey(key, root);
  if (!again) return;
  again.focus({ preventScroll: true });
  if (selectionStart != null) again.setSelectionRange(selectionStart, selectionEnd);
}

// Make the children like these, touching only what differs, which the browser lays out and paints far sooner.
// The nodes must have no listeners.
export function patch(root, wanted) {
  for (const [place, node] of wanted.entries()) {
    const old = root.childNodes[place];
    if (!old) root.append(node);
    else if (old.isEqualNode(node)) continue;
    else if (old.nodeName !== node.nodeName) old.replaceWith(node);
    else if (old instanceof Text) old.data = node.data;
    else {
      for (const name of old.getAttributeNames()) if (!node.hasAttribute(name)) old.removeAttribute(name);
      for (const { name, value } of node.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
      patch(old, [...node.childNodes]);
    }
  }
  while (root.childNodes.length > wanted.length) root.lastChild.remove();
}

// Not :active, which can stay on after a drag. An open list swallows the release, so it is asked by :open instead.
let isPressed = false;
let deferred = null;
addEventListener(
  "pointerdown",
  ({ target, button }) => (isPressed = button === 0 && target.matches("#panel :not(select, option)")),
);
for (const end of ["pointerup", "pointercancel", "keydown"]) {
  addEventListener(end, () => {
    const work = deferred;
    [isPressed, deferred] = [false, null];
    work?.();
  });
}

// Text that moved under a pressed pointer would be selected by it. Only the latest work is done.
export function afterPress(work) {
  if (isPressed) deferred = work;
  else work();
}

// Wait until no control is pressed and no list is open, since a redraw would lose that click.
export async function untouched() {
  while (isPressed || $("#panel :is(select:open)")) await new Promise((resolve) => setTimeout(resolve, 100));
}

// What is typed before the place for it is ready, which would else be lost or work other controls.
export async function typedDuring(work) {
  const keys = [];
  const take = (event) => {
    if (event.ctrlKey || event.metaKey || event.target.matches("input, textarea, .field")) return;
    if (event.key === "Backspace") keys.pop();
    else if ([...event.key].length === 1) keys.push(event.key);
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("keydown", take, true);
  await work.finally(() => removeEventListener("keydown", take, true));
  return keys;
}

export const on = (selector, event, listener) => $$(selector).forEach((element) => element.addEventListener(event, listener));

export function onFile(button, input, take) {
  on(button, "click", () => $(input).click());
  on(input, "change", ({ target }) => {
    if (target.files[0]) take(target.files[0]);
    target.value = "";
  });
}

let ids = 0;

// A label and its control, for a grid of the class "fields".
export function field(label, control) {
  control.id = `field-${++ids}`;
  return [el("label", { for: control.id }, label), control];
}

// Each choice is a value and its label.
export const menu = (choices, chosen) =>
  el(
    "select",
    {},
    choices.map(([value, label]) => el("option", { value: `${value}`, selected: value === chosen }, label)),
  );

export function dialog(title, ...content) {
  const heading = el("h2", { id: `title-${++ids}` }, title);
  const shut = el("button", { class: "plain shut", "aria-label": "Close", click: () => box.close() }, "×");
  const box = el(
    "dialog",
    { "aria-labelledby": heading.id, close: () => box.remove() },
    heading,
    content,
    el("p", { class: "fault", role: "alert" }),
    shut,
  );
  document.body.append(box);
  box.showModal();
  return box;
}

export const byKey = (key, root = document) => $(`[data-key="${CSS.escape(key)}"]`, root);
export const number = (count) => count.toLocaleString("en");
export const quoted = (texts) => texts.map((text) => `“${text}”`).join(", ");
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

// An open dialog covers the page's alert, so it has its own.
export function warn(message) {
  const own = $("dialog[open] > .fault");
  if (!own) $("#alert").hidden = !message;
  (own ?? $("#alert p")).textContent = withoutOptions(message);
}

export function report(error) {
  if (error.name !== "AbortError") warn(error.message);
}

// Show that slow work is going on, and show its fault if it has one.
export async function during(message, work) {
  warn("");
  $("#status").textContent = message;
  try {
    return await work();
  } catch (error) {
    return report(error);
  } finally {
    if ($("#status").textContent === message) $("#status").textContent = "";
  }
}
