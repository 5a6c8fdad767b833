// A phrase as the editor holds it: one side, or two for yes and no. A side is words, slot, words, …, words.
// The syntax is that of plans/template.py, and the user never sees it.

const TOKEN = /(\{(?:\\[{}|\\]|[^{}])*\})|((?:\\[{}|\\]|[^{}|])+)|\|/g;
const unescaped = (text) => text.replace(/\\([{}|\\])/g, "$1");
const escaped = (text) => text.replace(/[{}|\\]/g, "\\$&");

export const isSlot = (place) => place % 2 === 1;
export const oneLine = (text) => text.replace(/[\p{Cc}\p{Cs}\u2028\u2029]/gu, " ");

export function sidesOf(phrase) {
  const sides = [[""]];
  for (const [, slot, words] of phrase.matchAll(TOKEN)) {
    const side = sides.at(-1);
    if (slot) side.push(slot, "");
    else if (words) side[side.length - 1] += unescaped(words);
    else sides.push([""]);
  }
  return sides;
}

export function phraseOf(sides) {
  const text = (part, place) => (isSlot(place) ? part : escaped(part));
  return sides.map((side) => side.map(text).join("").trim()).join("|");
}

// The column that a slot names, or "" for the phrase's own.
export const slotColumn = (slot) => unescaped(slot.slice(1, -1).replace(/\?(?:\\.|[^|\\?])*\|(?:\\.|[^|\\])*$/, ""));

export function columnsIn(phrase) {
  return sidesOf(phrase).flatMap((side) => side.filter((_, place) => isSlot(place)).map(slotColumn));
}

// Someone who types "sells for" before a value means a space too. Signs and endings such as "th" stay close.
export function spaced(typed, place, side) {
  let words = oneLine(typed);
  if (place > 0 && /^(?!(?:st|nd|rd|th|s)(?![\p{L}\p{N}]))[\p{L}(]/u.test(words)) words = ` ${words}`;
  if (place < side.length - 1 && /[\p{L},:;]$/u.test(words)) words = `${words} `;
  return words;
}
