// The library's messages name the command's options, in their last sentence. The page has controls instead.

const OPTION = /(?<![\w-])--(?:no-)?([a-z][a-z-]*)/g;
const LAST_SENTENCE = /(?<=[.?]) (?:(?![.?] ).)* --[a-z](?:(?![.?] [A-Z]).)*$/;
// Where an option's name is not what its control is called.
const NAMES = { names: "no header", delimiter: "separator", "input-format": "format", llm: "Better wording" };

// The options that a message offers, as the keys of a reading.
export const optionsIn = (message) => Array.from(message.matchAll(OPTION), ([, name]) => name.replaceAll("-", "_"));

export function withoutOptions(message) {
  return message.replace(LAST_SENTENCE, "").replace(OPTION, (_, name) => `“${NAMES[name] ?? name.replaceAll("-", " ")}”`);
}
