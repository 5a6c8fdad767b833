// Changes to a plan, in the form of web/trees.py. Each takes a plan and returns a new one.

const FORMATS = ["values", "number_format", "date_format", "date_order", "ordinal", "case", "list", "html", "aggregate"];

// A column may be called "constructor", which every object seems to have.
export const columnOf = (plan, name) => (Object.hasOwn(plan.columns, name) ? plan.columns[name] : {});

export function withColumn(plan, name, keys) {
  return { ...plan, columns: { ...plan.columns, [name]: { ...columnOf(plan, name), ...keys } } };
}

export function nodesIn(tree) {
  return tree.flatMap((node) => (typeof node === "string" ? [] : [node, ...(node.sides ?? []).flatMap(nodesIn)]));
}

const mentions = (trees, name) => trees.flatMap(nodesIn).filter(({ column }) => column === name).length;

// A column that was left out is said again once it is put into a sentence.
export function withSentences(plan, sentences) {
  return { ...plan, sentences, skip: plan.skip.filter((name) => mentions(sentences, name) <= mentions(plan.sentences, name)) };
}

// `sentence` is added if no other says the column.
export function withSaid(plan, name, sentence) {
  const sentences = mentions(plan.sentences, name) || !sentence ? plan.sentences : [...plan.sentences, sentence];
  return { ...plan, sentences, skip: plan.skip.filter((other) => other !== name) };
}

export function withSubject(plan, subject, sentenceFor) {
  const { opening, ...rest } = plan;
  const renamed = { ...rest, subject, skip: plan.skip.filter((name) => !subject.includes(name)) };
  return plan.subject
    .filter((name) => !subject.includes(name))
    .reduce((next, name) => withSaid(next, name, sentenceFor(name)), renamed);
}

// A new draft, with the formats and the keys that the user chose.
export function redrafted(plan, draft, chosen) {
  const withFormats = (next, [name, column]) =>
    withColumn(next, name, Object.fromEntries(FORMATS.filter((key) => key in column).map((key) => [key, column[key]])));
  const kept = Object.fromEntries(["skip", ...chosen].map((key) => [key, plan[key]]));
  return Object.entries(plan.columns).reduce(withFormats, { ...draft, ...kept });
}
