// Pasted cells as a source to open.

const NAME = "Pasted cells";

// A spreadsheet copies both text and HTML. Only the HTML is sure of quotes, line breaks and merged cells.
export function pasted(text, html = "") {
  const isTable = /<table[\s>]/i.test(html);
  // In HTML, Excel gives a number that is too wide for its column as ####.
  if (isTable && !/>#{3,}</.test(html)) return source(html, { input_format: "html", encoding: "utf-8" });
  // Without a separator in its first line, it is one column, whatever its cells hold.
  const isOtherText = !isTable && !text.includes("\t") && /^\s*(?:[[{<]|.*[,;|])/.test(text);
  return source(text, isOtherText ? {} : { delimiter: "tab" });
}

const source = (content, reading) => ({ name: NAME, file: new Blob([content]), reading, isPasted: true });
