// Asks for each correction, and keeps the list of them: undoing and saving.

import { personOf, wordsOf } from "./book.js";
import { hintsFile, joinSteps, moveSteps, personSteps } from "./corrections.js";
import { counted, make, shortened } from "./dom.js";
import { Picker } from "./picker.js";

const QUOTED_LETTERS = 30;
// About a page of a book. Whoever is mentioned this near is offered first.
const NEAR = 2000;

export class Editor {
  /** `onChange` is called after each change, perhaps with an entity whose person should now be the chosen one. */
  constructor(root, book, onChange) {
    Object.assign(this, { book, onChange, saved: undefined });
    this.bar = root.querySelector(".saving");
    this.picker = new Picker(root.querySelector(".picker"), book);
    addEventListener("beforeunload", (event) => {
      if (root.isConnected && book.corrections.length && this.saved !== book.corrections.at(-1)) event.preventDefault();
    });
  }

  correct(words, steps, entity) {
    if (steps.length) this.book.corrections.push({ words, steps });
    this.changed(steps.length ? words : "Nothing changed: first move a mention to them.", entity);
  }

  undo() {
    const undone = this.book.corrections.pop();
    if (undone) this.changed(`Undone: ${undone.words}`);
  }

  changed(words, entity) {
    this.book.update();
    const { length } = this.book.corrections;
    this.bar.hidden = false;
    this.bar.querySelector('[data-do="save"]').textContent = `Save ${counted(length, "correction")}`;
    for (const button of this.bar.querySelectorAll("button")) button.setAttribute("aria-disabled", !length);
    this.bar.querySelector("small").textContent = words;
    this.onChange(entity);
  }

  save() {
    const { corrections, texts } = this.book;
    if (!corrections.length) return;
    const steps = corrections.flatMap((correction) => correction.steps);
    const href = URL.createObjectURL(
      new Blob([hintsFile(JSON.parse(texts[0].hints || "{}"), steps)], { type: "application/json" }),
    );
    const stem =
      texts.length > 1
        ? ""
        : String(texts[0].id)
            .replace(/^.*[\\/]|\.\w+$/g, "")
            .replace(/[^\w-]+/g, "-");
    const download = `${stem && `${stem}-`}corrections.json`;
    make("a", { href, download }).click();
    this.saved = corrections.at(-1);
    this.bar.querySelector("small").textContent = `Run polyco again with --hints ${download}`;
  }

  /** Those whom a correction in these texts can name. */
  reachable(texts, but) {
    return this.book.people.filter((x) => x !== but && (x.isShared || texts.some((text) => x.entities.has(text))));
  }

  /** The likeliest first: the runner-up or the hearer, and then the named people nearby. */
  likelyFor(mark) {
    const people = this.reachable([mark.text], personOf(mark));
    const distance = (other) => Math.abs(other.start - mark.start);
    const near = mark.text.mentions.filter((x) => distance(x) < NEAR).sort((a, b) => distance(a) - distance(b));
    const nearby = near.map(personOf).filter(Boolean);
    const rival = mark.hearer?.person ?? [...nearby, ...people].find((x) => x.name === mark.runnerUp?.[0]);
    const allowed = new Set(people);
    const ranked = [rival, ...nearby.filter((person) => person.isNamed), ...nearby, ...people];
    return [...new Set(ranked)].filter((person) => allowed.has(person));
  }

  move(mark) {
    const words = shortened(wordsOf(mark), QUOTED_LETTERS);
    const what = mark.isQuote ? words : `“${words}”`;
    const question = {
      title: mark.isQuote ? `Who says ${what}` : `Who is ${what}?`,
      people: this.likelyFor(mark),
      labelName: (name) => `Someone new, called “${name}”`,
      nobody: mark.entity && (mark.isQuote ? "Nobody says it" : "Nobody: remove this mention"),
    };
    this.picker.ask(question, (to) => this.correct(`${what} → ${to?.name ?? to ?? "nobody"}`, moveSteps(mark, to)));
  }

  join(person) {
    const people = this.reachable([...person.entities.keys()], person);
    this.picker.ask({ title: `${person.name} is the same person as…`, people }, (other) => {
      const [entity] = other.entities.values();
      this.correct(`${person.name} joined to ${other.name}`, joinSteps(person, other), entity);
    });
  }

  rename(person) {
    const question = { title: `Rename ${person.name}`, value: person.name, labelName: (x) => `Call them “${x}”` };
    this.picker.ask(question, (name) => {
      if (name !== person.name) this.correct(`${person.name} renamed ${name}`, personSteps("rename", person, { name }));
    });
  }

  noPerson(person) {
    this.correct(`${person.name} is no person`, personSteps("no person", person));
  }

  /** Documents have narrators of their own, so of several this is about the one that is being read. */
  narrator(person, text) {
    const steps = personSteps("narrator", person);
    const step = steps.find(({ at }) => at.text === text) ?? steps[0];
    this.correct(`${person.name} narrates ${step?.at.text.title}`, step ? [step] : []);
  }
}
