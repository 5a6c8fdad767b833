// The lines above the rows: what the reader set aside or guessed, and where the wording came from.

import { $, el, redraw } from "./dom.js";
import { optionsIn, withoutOptions } from "./messages.js";
import { isReadingOption } from "./reading.js";

const button = (label, click) => el("button", { class: "plain", click }, label);

export class Notes {
  #ofReading;

  // `changeReading` takes the option that a note offers, and `readSheet` the name of a sheet or of a table in one.
  constructor({ notes }, { changeReading, readSheet }) {
    // The menu of sheets says which was read.
    this.#ofReading = notes
      .filter((note) => !note.includes("To read another, use --sheet"))
      .map((note) => {
        const [option] = optionsIn(note).filter(isReadingOption);
        const sheet = note.match(/use --sheet '(.+)'\.$/)?.[1];
        const cure = sheet ? button("Read it", () => readSheet(sheet)) : option && button("Change", () => changeReading(option));
        return el("li", {}, withoutOptions(note), cure);
      });
    this.ofWording();
  }

  // Each note has its `text`, and may have a `label` and a `click` for a button.
  ofWording(...notes) {
    const line = ({ text, label, click, isWarning }) =>
      el("li", { class: isWarning && "warning" }, withoutOptions(text), click && button(label, click));
    redraw($("#notes"), notes.map(line), this.#ofReading);
  }
}
