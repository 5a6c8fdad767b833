// Saying a value earlier or later in its sentence, with the words that go with it.

import { around, isText, partsOf, sidesOf } from "./tokens.js";

// What stays in its place when the clauses on each side of it change theirs.
const LINK = /,? (?:and|but|or)(?= )|[,;.](?= )/;
const ARTICLE = / (?:an?|the) ?$/;
const VALUES = ["cell", "yes"];
const NAMES = ["name", "it"];

const holds = (tokens, kinds) => tokens.some(({ node }) => kinds.includes(node?.kind));
const isOptional = (clause) => clause[0]?.node?.kind === "optional" && clause.at(-1).node === clause[0].node;
const isPause = (token) => token === " " || token === ",";
const startOf = (clause) => clause.findIndex(({ type }) => type !== "open");
// With one character for each token.
const spelled = (tokens) => tokens.map((token) => (isText(token) ? token[0] : "_")).join("");

// Gives {tokens, caret}, or null if the caret's value can go no further. A list's item moves whole while it can.
export function withValueMoved(tokens, caret, step, startsSentence) {
  const levels = [...around(tokens, caret), { open: -1, joints: [], close: tokens.length }].map(sidesOf);
  const clauses = levels.toReversed().flatMap((sides) => {
    const ranges = clausesOf(tokens, sides[indexAt(sides, caret)]);
    const run = ranges[indexAt(ranges, caret)]?.run ?? [];
    return [run, ranges];
  });
  for (const ranges of [...levels, ...clauses]) {
    const index = indexAt(ranges, caret);
    if (!ranges[index] || !ranges[index + step]) continue;
    const [one, other] = ranges.slice(Math.min(index, index + step));
    const [first, second] = [tokens.slice(...one), tokens.slice(...other)];
    // Only an aside can come before the row's name.
    if (holds(first, NAMES) && !holds(first, VALUES) && !isOptional(second)) continue;
    const link = tokens.slice(one[1], other[0]);
    if (!isPause(first[startOf(first)])) respace(first, second, link);
    if (startsSentence && one[0] <= startOf(tokens)) recase(first, second);
    const next = tokens.toSpliced(one[0], other[1] - one[0], ...second, ...link, ...first);
    return { tokens: next, caret: caretIn(next, tokens, caret, ranges[index], step < 0 ? one[0] : other[1]) };
  }
  return null;
}

const indexAt = (ranges, caret) => ranges.findIndex(([, end], at) => caret <= end || at === ranges.length - 1);

// The ranges of a stretch that is no list. Each has one value or name, or one part that holds some.
// After an article, as in "a red road bike", it has a `run` of the values that stand side by side.
function clausesOf(tokens, [from, to]) {
  const closes = new Map(partsOf(tokens).map(({ open, close }) => [open, close]));
  const ranges = [];
  for (let at = from, end; at < to; at = end) {
    end = (closes.get(at) ?? at) + 1;
    if (!holds(tokens.slice(at, end), [...VALUES, ...NAMES])) continue;
    const last = ranges.at(-1);
    if (!last) {
      ranges.push([from, end]);
      continue;
    }
    // Words lead up to a value, unless a link or an aside after them shows that they follow the one before.
    const gap = spelled(tokens.slice(last[1], at));
    if (last.run && /^[_ ]*$/.test(spelled(tokens.slice(last[1], end)))) {
      last.run.push([last[1], end]);
      last[1] = end;
      continue;
    }
    const run = ARTICLE.test(gap) ? [[at - gap.endsWith(" "), end]] : null;
    const isAside = tokens[at].node.kind === "optional" && !run;
    const link = gap.match(LINK) ?? gap.match(isAside ? /(?= *$)/ : /(?= |$)/);
    last[1] += link.index;
    ranges.push(Object.assign([last[1] + link[0].length, end], { run }));
  }
  const last = ranges.at(-1);
  if (last) last[1] += spelled(tokens.slice(last[1], to)).search(/[.!?,;: ]*$/);
  return ranges;
}

// A clause that comes first loses its leading comma and space. An optional one takes them at its end, to drop with it.
function respace(first, second, link) {
  const cut = (clause, at, step) => {
    const run = (step > 0 ? clause.slice(at) : clause.slice(0, at).reverse()).findIndex((token) => !isPause(token));
    return clause.splice(step > 0 ? at : at - run, run);
  };
  const lead = cut(second, startOf(second), 1);
  if (isOptional(second) && !link.length) return second.splice(-1, 0, ...(holds(first, NAMES) ? ", " : lead));
  const trail = isOptional(first) ? cut(first, first.length - 1, -1) : [];
  first.splice(Number(isOptional(first)), 0, ...(trail.length ? trail : lead));
}

function recase(first, second) {
  const [was, now] = [first, second].map((clause) => clause.findIndex((token) => token.type !== "open" && !isPause(token)));
  if (/^(?!I )\p{Lu}\P{Lu}/u.test(spelled(first.slice(was)))) first[was] = first[was].toLowerCase();
  if (isText(second[now])) second[now] = second[now].toUpperCase();
}

// Just after the chip or edge that it stood by, so that the same value can be moved again.
function caretIn(next, tokens, caret, [from, to], otherwise) {
  const isMark = (token) => !isText(token);
  const mark = tokens.slice(from, Math.min(caret, to)).findLast(isMark) ?? tokens.slice(from, to).find(isMark);
  return mark ? next.indexOf(mark) + 1 : otherwise;
}
