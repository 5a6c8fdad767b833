// Changes to a plan. Each takes a plan as JSON, and returns a new one.

import { columnsIn } from "./phrase.js";

const isGroup = Array.isArray;

// A column may be called "constructor", which every object seems to have.
export function columnOf(plan, name) {
  if (Object.hasOwn(plan.columns, name)) return plan.columns[name];
  return { phrase: `has the ${name.replace(/[{}|\\]/g, "\\$&")} {}`, source: "plain" };
}

// The user now answers for the phrase, so it needs no review.
export function withPhrase(plan, name, phrase) {
  const { stamp, review, ...old } = columnOf(plan, name);
  const offered = old.runners_up ?? [];
  const runners_up = old.source === "user" ? offered : [...new Set([old.phrase, ...offered])];
  return { ...plan, columns: { ...plan.columns, [name]: { ...old, phrase, source: "user", runners_up } } };
}

export function withSaid(plan, name, isSaid) {
  const others = plan.skip.filter((other) => other !== name);
  return isSaid ? { ...withSection(plan, name), skip: others } : { ...plan, skip: [...others, name] };
}

export function withSubject(plan, subject) {
  const { opening, ...rest } = plan.subject.reduce(withSection, plan);
  return { ...rest, subject, skip: plan.skip.filter((name) => !subject.includes(name)) };
}

// A plan that was written by hand need not name every column, and those that it does not name are skipped.
export function covering(plan, names) {
  const texts = [...plan.sentences.filter((one) => !isGroup(one)), ...Object.values(plan.columns).map((c) => c.phrase)];
  const listed = [plan.subject, plan.skip, plan.brief, Object.keys(plan.columns), ...plan.sentences.filter(isGroup)];
  const named = new Set([...listed.flat(), ...texts.flatMap(columnsIn)]);
  return { ...plan, skip: [...plan.skip, ...names.filter((name) => !named.has(name))] };
}

// The sentences as the editor shows them, and the columns that are in none.
export function layoutOf(plan, names) {
  const taken = new Set([...plan.subject, ...plan.sentences.filter((one) => !isGroup(one)).flatMap(columnsIn)]);
  const free = (columns) => columns.filter((name) => !taken.has(name));
  const sentences = plan.sentences.map((one) => (isGroup(one) ? free(one) : one)).filter((one) => one.length);
  const placed = new Set(sentences.filter(isGroup).flat());
  return { sentences, others: free(names).filter((name) => !placed.has(name)) };
}

// `to` is a sentence's index and a place in it, counted before the move. With no place, it starts a new sentence.
export function withMoved(plan, names, name, [index, place]) {
  const without = (one) => (isGroup(one) ? one.map((other) => (other === name ? null : other)) : one);
  const sentences = layoutOf(plan, names).sentences.map(without);
  if (place === undefined) sentences.splice(index, 0, [name]);
  else sentences[index].splice(place, 0, name);
  const closed = sentences.map((one) => (isGroup(one) ? one.filter((other) => other !== null) : one));
  return { ...plan, sentences: closed.filter((one) => one.length) };
}

// Where one step up (-1) or down (1) leads: along the sentence, into the next, or at either end into a new one.
export function stepFrom({ sentences }, name, step) {
  const index = sentences.findIndex((one) => isGroup(one) && one.includes(name));
  if (index < 0) {
    const last = sentences.length - 1;
    if (step > 0) return null;
    return isGroup(sentences[last]) ? [last, sentences[last].length] : [last + 1];
  }
  const own = sentences[index];
  const place = own.indexOf(name) + step;
  if (place >= 0 && place < own.length) return [index, step < 0 ? place : place + 1];
  const next = sentences[index + step];
  if (isGroup(next)) return [index + step, step < 0 ? next.length : 0];
  if (own.length > 1) return [step < 0 ? index : index + 1];
  return next ? [step < 0 ? index - 1 : index + 2] : null;
}

// The sentence ends before this column, which starts the next.
export function withBreak(plan, names, name) {
  const split = (one) => {
    const place = isGroup(one) ? one.indexOf(name) : -1;
    return place > 0 ? [one.slice(0, place), one.slice(place)] : [one];
  };
  return { ...plan, sentences: layoutOf(plan, names).sentences.flatMap(split) };
}

// A new draft for another subject or noun, with all that the user chose kept. `chosen` lists keys of the plan.
export function redrafted(plan, draft, chosen) {
  const columns = Object.entries(draft.columns).map(([name, drafted]) => {
    const own = columnOf(plan, name);
    const { values, number_format, date_format } = own;
    const kept = { ...own, kind: drafted.kind, duplicate_of: drafted.duplicate_of };
    return [name, own.source === "user" ? kept : { ...drafted, values, number_format, date_format }];
  });
  const keys = ["skip", "tidy", "repeat_subject", "opening", ...chosen];
  return { ...draft, ...Object.fromEntries(keys.map((key) => [key, plan[key]])), columns: Object.fromEntries(columns) };
}

function withSection(plan, name) {
  return { ...plan, columns: { ...plan.columns, [name]: columnOf(plan, name) } };
}
