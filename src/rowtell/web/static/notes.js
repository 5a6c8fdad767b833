// The lines above the rows: what the reader set aside or guessed, and where the wording came from.

import { $, el, redraw } from "./dom.js";
import { optionsIn, withoutOptions } from "./messages.js";
import { isReadingOption } from "./reading.js";

const button = (label, click) => el("button", { class: "plain", click }, label);

export class Notes {
  #ofReading;

  // `changeReading` takes the option that a note offers.
  constructor({ notes }, changeReading) {
    // The menu of sheets says which was read.
    this.#ofReading = notes
      .filter((note) => !note.includes("To read another, use --sheet"))
      .map((note) => {
        const [option] = optionsIn(note).filter(isReadingOption);
        return el("li", {}, withoutOptions(note), option && button("Change", () => changeReading(option)));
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
