// The library's messages name the command's options, in their last sentence. The page has controls instead.

const OPTION = /(?<![\w-])--(?:no-)?([a-z][a-z-]*)/g;
const LAST_SENTENCE = /(?<=[.?]) (?:(?![.?] ).)* --[a-z](?:(?![.?] [A-Z]).)*$/;
const QUOTED = /(?<!\w)(['"]).*?\1(?!\w)|“.*?”/g;
// Where an option's name is not what its control is called.
const NAMES = { names: "no header", delimiter: "separator", "input-format": "format", llm: "Better wording" };

// What a message quotes is the user's own text, and no option.
const unquoted = (message) => message.replace(QUOTED, (text) => "_".repeat(text.length));

// The options that a message offers, as the keys of a reading.
export const optionsIn = (message) => Array.from(unquoted(message).matchAll(OPTION), ([, name]) => name.replaceAll("-", "_"));

export function withoutOptions(message) {
  const own = unquoted(message).replace(LAST_SENTENCE, "");
  const named = (option, name, at) => (own[at] === "-" ? `“${NAMES[name] ?? name.replaceAll("-", " ")}”` : option);
  return message.slice(0, own.length).replace(OPTION, named);
}
