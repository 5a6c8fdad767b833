// A phrase to type in: words around a fixed sample of the value, or one line each for yes and no.

import { $$, el } from "./dom.js";
import { isSlot, phraseOf, sidesOf, slotColumn, spaced } from "./phrase.js";

const SIDE_NAMES = ["If yes", "If no"];

// `sample` gives the text that stands for a slot's column. `typed` takes each new phrase that is whole.
export function phraseField({ phrase, name, key, sample, typed }) {
  const sides = sidesOf(phrase);
  const line = (side, which) => {
    const field = el("div", { class: "field", mousedown: focusNearest });
    const words = (text, place) =>
      el("input", {
        value: text,
        size: Math.max(1, text.length),
        autocapitalize: "none",
        "aria-label": `${name}: ${role(sides, which, place)}`,
        "data-key": `${key}:${which}:${place}`,
        keydown: stepOverSlot,
        input({ target }) {
          target.size = Math.max(1, target.value.length);
          side[place] = spaced(target.value, place, side);
          target.setAttribute("aria-invalid", !side.join("").trim());
          if (sides.every((one) => one.join("").trim())) typed(phraseOf(sides));
        },
        blur({ target }) {
          target.value = side[place];
        },
      });
    if (sides.length > 1) field.append(el("span", { class: "when" }, SIDE_NAMES[which]));
    field.append(...side.map((part, place) => (isSlot(place) ? slot(part, sample) : words(part, place))));
    return [field, el("p", { class: "fault" }, "Write some words here. Until then, the last wording stays.")];
  };
  return sides.map(line);
}

// A phrase to read, not to edit.
export function shownPhrase(phrase, sample) {
  const shown = (side) => side.map((part, place) => (isSlot(place) ? slot(part, sample) : part));
  return sidesOf(phrase).map((side, which) => [which > 0 && " / ", shown(side)]);
}

const slot = (part, sample) => el("mark", { class: "slot" }, sample(slotColumn(part)));

function role(sides, which, place) {
  if (sides.length > 1) return SIDE_NAMES[which].toLowerCase();
  if (place === 0) return "words before the value";
  return place === sides[0].length - 1 ? "words after the value" : "words between values";
}

function stepOverSlot(event) {
  const { target, key } = event;
  const isBack = key === "ArrowLeft" && target.selectionEnd === 0;
  if (!isBack && !(key === "ArrowRight" && target.selectionStart === target.value.length)) return;
  const inputs = $$("input", target.parentNode);
  const next = inputs[inputs.indexOf(target) + (isBack ? -1 : 1)];
  if (!next) return;
  event.preventDefault();
  placeCaret(next, isBack ? next.value.length : 0);
}

function focusNearest(event) {
  if (event.target.matches("input")) return;
  event.preventDefault();
  const inputs = $$("input", event.currentTarget);
  const input = inputs.findLast((one) => one.getBoundingClientRect().left <= event.clientX) ?? inputs[0];
  placeCaret(input, input.value.length);
}

function placeCaret(input, at) {
  input.focus();
  input.setSelectionRange(at, at);
}
