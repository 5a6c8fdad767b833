// A sentence may be worded twice, as "Ada works in…" and "They work in…". An edit of one must not be lost to the other.

// A tree's JSON, cut so that only the words of its text start with a letter.
const PIECE = /"(?:kind|column|sql)":"(?:\\.|[^"\\])*"|"sides"|\\.|\p{L}+|./gsu;
const piecesOf = (tree) => JSON.stringify(spelledOut(tree)).match(PIECE);
const isWord = (piece) => /^\p{L}/u.test(piece);

// One may have a column's phrase where the other has its words.
function spelledOut(tree) {
  const nodes = [];
  for (const node of tree.flatMap((one) => (one.kind === "phrase" ? one.sides[0] : [one]))) {
    if (node.sides) nodes.push({ ...node, sides: node.sides.map(spelledOut) });
    else nodes.push(typeof node === "string" && typeof nodes.at(-1) === "string" ? nodes.pop() + node : node);
  }
  return nodes;
}

// `twin`, changed as `old` was changed to `edited`. It stays as it is unless the two differ only in their openings and in
// single words.
export function inStep(old, edited, twin) {
  const [opening, twinOpening, pieces] = [old, twin, edited].map(piecesOf);
  if (opening.join("") === pieces.join("")) return twin;
  const words = new Map();
  while (opening.length && (opening.at(-1) === twinOpening.at(-1) || [opening.at(-1), twinOpening.at(-1) ?? ""].every(isWord))) {
    const [one, other] = [opening.pop(), twinOpening.pop()];
    if ((words.get(one) ?? other) !== other) return twin;
    words.set(one, other);
  }
  if (opening.some((piece, at) => piece !== pieces[at])) return twin;
  return JSON.parse([...twinOpening, ...pieces.slice(opening.length).map((piece) => words.get(piece) ?? piece)].join(""));
}
