// The dialog that asks for a person or a name.

import { fillList, leadInto, make } from "./dom.js";
import { personRow } from "./people.js";
import { search } from "./search.js";

const ROWS = 30;

export class Picker {
  constructor(dialog, book) {
    Object.assign(this, { dialog, book, input: dialog.querySelector("input"), list: dialog.querySelector(".list") });
    leadInto(this.input, this.list);
  }

  /**
   * `onPick` is given one of `people`; or the typed name, if there is a `labelName`; or null, if there is a `nobody`.
   */
  ask({ title, value = "", people = [], labelName, nobody }, onPick) {
    const { dialog, input, list } = this;
    const picking = (answer) => () => {
      dialog.close();
      onPick(answer);
    };
    const row = (option) =>
      option.person
        ? personRow(this.book, option, picking(option.person))
        : make("button", { onclick: picking(option.answer) }, option.label);
    input.oninput = () => {
      const name = input.value.trim().replace(/\s+/g, " ");
      const options = search(people, name).slice(0, ROWS);
      if (name && labelName && !people.some((person) => person.name === name)) {
        options.push({ answer: name, label: labelName(name) });
      }
      // After the first row, which Enter takes.
      if (nobody && !name) options.splice(1, 0, { answer: null, label: nobody });
      fillList(list, options, row, { empty: people.length ? "No one matches." : "" });
    };
    dialog.querySelector("h3").textContent = title;
    dialog.setAttribute("aria-label", title);
    Object.assign(input, { value, placeholder: people.length ? "Search, or type a name" : "Name" });
    input.oninput();
    dialog.showModal();
    input.select();
  }
}
