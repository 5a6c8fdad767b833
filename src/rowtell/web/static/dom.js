// Every text reaches the page as a text node, so a cell that holds HTML stays text.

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
  root.replaceChildren(...children.flat().filter(Boolean));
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
addEventListener("pointerdown", ({ target, button }) => (isPressed = button === 0 && target.matches("#panel :not(select, option)")));
for (const end of ["pointerup", "pointercancel", "keydown"]) addEventListener(end, () => (isPressed = false));

// Wait until no control is pressed and no list is open, since a redraw would lose that click.
export async function untouched() {
  while (isPressed || $("#panel :is(select:open)")) await new Promise((resolve) => setTimeout(resolve, 100));
}

export const byKey = (key, root = document) => $(`[data-key="${CSS.escape(key)}"]`, root);
export const number = (count) => count.toLocaleString("en");
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export function warn(message) {
  $("#alert").hidden = !message;
  $("#alert p").textContent = message;
}

export function report(error) {
  if (error.name !== "AbortError") warn(error.message);
}

// Show that slow work is going on, and show its fault if it has one.
export async function during(message, work) {
  warn("");
  $("#status").textContent = message;
  try {
    await work();
  } catch (error) {
    report(error);
  } finally {
    if ($("#status").textContent === message) $("#status").textContent = "";
  }
}
