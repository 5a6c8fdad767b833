// A sentence as a row of tokens, so that a caret is one number however deeply its parts are nested.
//
// A tree is as web/trees.py gives it. A token is one character, or else {type, node}, where the type is "chip",
// "open", "close", or "joint" between two items of a list. Of a choice, only the side `shown` is laid out.

import { inStep } from "./twins.js";

const LISTS = ["and", "or", "comma", "space"];
const CHOICES = ["yes", "one", "plural", "repeat", "first", "vary"];
// Letters and digits, but for those of scripts that are written without spaces.
const WORDY = /^(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{N}]/u;
const segmenter = new Intl.Segmenter();

export const isText = (token) => typeof token === "string";
export const isList = (node) => LISTS.includes(node.kind);
export const isChoice = (node) => CHOICES.includes(node.kind);
export const characters = (text) =>
  Array.from(segmenter.segment(text.replace(/[\p{Cc}\p{Cs}\s]/gu, " ")), ({ segment }) => segment);

const isEdge = (token) => token?.type === "open" || token?.type === "close";
const isOptionalEdge = (token) => token?.node?.kind === "optional";
// The caret does not stop on both sides of an edge that is not drawn.
const isUnseen = (token) => isEdge(token) && (isList(token.node) || ["phrase", "first", "vary"].includes(token.node.kind));
const isEmpty = (tree) => tree.every((node) => (isText(node) ? !node.trim() : node.sides?.every(isEmpty)));

// `pick` gives the side of a choice that is to be shown.
export function tokensOf(tree, pick) {
  return tree.flatMap((node) => {
    if (isText(node)) return characters(node);
    if (!node.sides) return [{ type: "chip", node }];
    const shown = isChoice(node) ? pick(node) : 0;
    const sides = isList(node) ? node.sides.filter((side) => !isEmpty(side)) : [node.sides[shown]];
    const inside = sides.flatMap((side, at) => [...(at ? [{ type: "joint", node }] : []), ...tokensOf(side, pick)]);
    return wrapped(node, inside, shown);
  });
}

export const wrapped = (node, inside, shown = 0) => [{ type: "open", node, shown }, ...inside, { type: "close", node }];

// A space that was typed beside another is not said twice.
export function treeOf(tokens) {
  const frames = [{ sides: [[]] }];
  for (const [at, token] of tokens.entries()) {
    const side = frames.at(-1).sides.at(-1);
    if (token === " " && nearest(tokens, at + 1, 1, isOptionalEdge) === " ") continue;
    if (isText(token)) side.push(isText(side.at(-1)) ? side.pop() + token : token);
    else if (token.type === "chip") side.push(token.node);
    else if (token.type === "open") frames.push({ ...token, sides: [[]] });
    else if (token.type === "joint") frames.at(-1).sides.push([]);
    else {
      const { node, shown, sides } = frames.pop();
      frames
        .at(-1)
        .sides.at(-1)
        .push({ ...node, sides: isChoice(node) ? withSide(node, shown, sides[0]) : sides });
    }
  }
  return frames[0].sides[0];
}

const withSide = ({ kind, sides }, shown, edited) =>
  sides.map((side, at) => (at === shown ? edited : kind === "repeat" ? inStep(sides[shown], edited, side) : side));

// Each part that has an inside, with the places of its edges and joints. Inner parts come first.
export function partsOf(tokens) {
  const [parts, opened] = [[], []];
  for (const [at, token] of tokens.entries()) {
    if (token.type === "open") opened.push({ token, node: token.node, open: at, joints: [] });
    if (token.type === "joint") opened.at(-1).joints.push(at);
    if (token.type === "close") parts.push({ ...opened.pop(), close: at });
  }
  return parts;
}

export const around = (tokens, at) => partsOf(tokens).filter(({ open, close }) => open < at && at <= close);

// Words typed at an unseen edge go inside it, so that they drop with the cell that they stand beside.
export function settled(tokens, at) {
  while (isUnseen(tokens[at - 1]) && tokens[at - 1].type === "close") at--;
  while (isUnseen(tokens[at]) && tokens[at].type === "open") at++;
  return at;
}

export function stepped(tokens, at, step) {
  const next = () => tokens[step < 0 ? at - 1 : at];
  while (isUnseen(next())) at += step;
  return settled(tokens, next() ? at + step : at);
}

// The least range that holds this one and cuts no part in two.
export function balanced(tokens, [from, to]) {
  for (const { open, close, joints } of partsOf(tokens)) {
    if ([open, close, ...joints].some((at) => from <= at && at < to))
      [from, to] = [Math.min(from, open), Math.max(to, close + 1)];
  }
  return [from, to];
}

// The edges of a part stay, unless both lie in the range.
export function removed(tokens, [from, to]) {
  const cut = partsOf(tokens).filter(({ open, close }) => open < from || to <= close);
  const kept = new Set(cut.flatMap(({ open, close }) => [open, close]));
  return tokens.filter((_, at) => at < from || at >= to || kept.has(at));
}

// What a range holds. A part that it cuts gives its words alone.
export function sliced(tokens, [from, to]) {
  const cut = partsOf(tokens).filter(({ open, close }) => open < from || to <= close);
  const lost = new Set(cut.flatMap(({ open, close, joints }) => [open, close, ...joints]));
  const loose = (token) => (token.type === "joint" ? [",", " "] : []);
  return tokens.slice(from, to).flatMap((token, at) => (lost.has(from + at) ? loose(token) : [token]));
}

// Each change gives {tokens, caret}. This one keeps a word apart from a value: "2013" after 1300 is not 13002013.
export function inserted(tokens, at, added) {
  const [before, after] = [nearest(tokens, at, -1), nearest(tokens, at, 1)];
  const [first, last] = [nearest(added, 0, 1), nearest(added, added.length, -1)];
  const isWord = (token) => token?.type === "chip" || (isText(token) && WORDY.test(token));
  const collide = (one, other) => isWord(one) && isWord(other) && !(isText(one) && isText(other));
  // Letters that already touch a value were put there on purpose, as in "4th".
  const isJoined = isText(first) && collide(before, after);
  const lead = !isJoined && (collide(before, first) || (before?.type === "chip" && first === "(")) ? [" "] : [];
  const trail = !isJoined && collide(last, after) ? [" "] : [];
  return { tokens: tokens.toSpliced(at, 0, ...lead, ...added, ...trail), caret: at + lead.length + added.length };
}

// Backspace (-1) or Delete (1). It stops at the edge of a yes or no, whose other side is not on show.
export function erased(tokens, caret, step) {
  let at = step < 0 ? caret - 1 : caret;
  for (; isEdge(tokens[at]); at += step) {
    if (tokens[at].node.kind === "yes" && tokens[at].type === (step < 0 ? "open" : "close")) return pruned(tokens, caret);
  }
  if (!tokens[at]) return pruned(tokens, caret);
  const sides = [nearest(tokens, at, -1), nearest(tokens, at + 1, 1)];
  const joins = tokens[at].type === "joint" && sides.every((token) => token && token !== " " && token.type !== "joint");
  const isBare = tokens[at + 1]?.type === "close" || tokens[at - 1]?.type === "open";
  return joins && !isBare ? { tokens: tokens.with(at, " "), caret: at + 1 } : pruned(tokens.toSpliced(at, 1), at);
}

// Without the parts that hold nothing at all.
export function pruned(tokens, caret) {
  const isHollow = ({ open, close }) => close === open + 1 && isEmpty(treeOf(tokens.slice(open, close + 1)));
  const hollow = partsOf(tokens).find(isHollow);
  if (!hollow) return { tokens, caret };
  return pruned(tokens.toSpliced(hollow.open, 2), caret - Math.min(2, Math.max(0, caret - hollow.open)));
}

// The range of each item of a list, or of the one inside of another part.
export const sidesOf = ({ open, joints, close }) => [...joints, close].map((end, at) => [(joints[at - 1] ?? open) + 1, end]);

// The item of a list that the caret is in, with the ranges of all the list's items.
export function itemAt(tokens, caret) {
  const list = around(tokens, caret).find(({ joints }) => joints.length);
  if (!list) return null;
  const ranges = sidesOf(list);
  return { list, ranges, index: ranges.findIndex(([, end]) => caret <= end) };
}

// Two trees, of which the second starts with the caret's item.
export function splitAtItem(tokens, caret) {
  const { list, ranges, index } = itemAt(tokens, caret);
  const joint = ranges[index][0] - 1;
  const second = treeOf([list.token, ...tokens.slice(joint + 1)]);
  return [treeOf([...tokens.slice(0, joint), tokens[list.close], "."]), [{ kind: "it" }, " ", ...second]];
}

function nearest(tokens, caret, step, isPassed = isEdge) {
  let at = step < 0 ? caret - 1 : caret;
  while (isPassed(tokens[at])) at += step;
  return tokens[at];
}
