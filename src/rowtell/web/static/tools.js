// The buttons under the sentence that holds the caret.

import { askCondition } from "./condition.js";
import { dialog, el } from "./dom.js";
import { showFormat } from "./format.js";
import * as edit from "./tokens.js";

const WORDS = { name: "The row’s name", it: "Its pronoun", noun: "What a row is" };
const MOVES = [
  ["Say earlier", -1, "Alt+↑"],
  ["Say later", 1, "Alt+↓"],
];

// `split` takes the two trees that are to replace a line's sentence, and is null for the side of a choice.
export function toolsFor(line, { wording, specimen, split }) {
  const { tokens, caret } = line;
  const parts = edit.around(tokens, caret);
  const optional = parts.find(({ node }) => node.kind === "optional");
  const choice = parts.find(({ node }) => node.kind === "yes");
  const item = edit.itemAt(tokens, caret);
  const chip = chipAt(line);
  const column = tokens[chip]?.node.column;
  const startsPhrase =
    item?.index > 0 && item.list.open === parts.at(-1).open && tokens[item.ranges[item.index][0]].node?.kind === "phrase";
  // Both stay while either can be used, so that one press too many does not land on the other.
  const moves = MOVES.map(([label, step, title]) =>
    tool(label, () => line.move(step), { title, "aria-disabled": !line.afterMove(step) && "true" }),
  );
  return [
    tool("Insert a column", () => insertColumn(line, wording, specimen)),
    optional
      ? tool("Always say", () => unwrap(line, optional))
      : chip !== null && tool("Make optional", () => makeOptional(line)),
    choice ? tool("Remove condition", () => unwrap(line, choice)) : tool("Add a condition", () => addCondition(line, wording)),
    column && tool(`Format ${column}`, () => showFormat(column, wording).addEventListener("close", () => line.focus())),
    moves.some(({ ariaDisabled }) => !ariaDisabled) && moves,
    split && startsPhrase && tool("Start a new sentence here", () => split(edit.splitAtItem(line.tokens, line.caret))),
  ];
}

const tool = (label, click, more) => el("button", { class: "plain", click, ...more }, label);

// The place of the cell that is selected, or else nearest to the caret within its part.
function chipAt({ tokens, range: [from, to] }) {
  const isCell = (at) => tokens[at]?.type === "chip" && tokens[at].node.kind === "cell";
  for (let at = from; at < to; at++) if (isCell(at)) return at;
  let [before, after] = [from - 1, to];
  while (edit.isText(tokens[before])) before--;
  while (edit.isText(tokens[after])) after++;
  const near = from - before <= after - to + 1 ? [before, after] : [after, before];
  return near.find(isCell) ?? null;
}

function insertColumn(line, wording, specimen) {
  const choice = (label, node) => {
    const click = () => {
      box.close();
      line.replace([{ type: "chip", node }]);
    };
    return el("button", { click }, el("b", {}, label), el("span", {}, specimen.text(node, true) ?? "blank in this row"));
  };
  const names = [...wording.upload.table.columns, ...Object.keys(wording.plan.computed ?? {})];
  const columns = names.map((column) => choice(column, { kind: "cell", column }));
  const words = Object.entries(WORDS).map(([kind, label]) => choice(label, { kind }));
  const box = dialog("Insert a column", el("div", { class: "choices" }, columns, words));
}

function wrap(line, node, range) {
  const [from, to] = edit.balanced(line.tokens, range);
  const tokens = line.tokens.toSpliced(from, to - from, ...edit.wrapped(node, line.tokens.slice(from, to)));
  line.apply({ tokens, caret: to + 1 });
}

// The selected words, and the cell that they drop with.
function makeOptional(line) {
  const [chip, [from, to]] = [chipAt(line), line.range];
  wrap(line, { kind: "optional" }, from < to ? [Math.min(from, chip), Math.max(to, chip + 1)] : [chip, chip + 1]);
}

async function addCondition(line, wording) {
  const range = line.range;
  const condition = await askCondition(wording, line.tokens[chipAt(line)]?.node.column);
  if (condition) wrap(line, { kind: "yes", ...condition, sides: [[], []] }, range);
}

function unwrap(line, { token }) {
  const { open, close } = edit.partsOf(line.tokens).find((part) => part.token === token);
  line.apply({ tokens: line.tokens.toSpliced(close, 1).toSpliced(open, 1), caret: line.caret - 1 });
}
