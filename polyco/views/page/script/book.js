// The documents, their marks (mentions and quotations) and their people, as the corrections so far leave them.
// An entity belongs to one document. A person is the entities that are the same in several.

import { applyCorrections } from "./corrections.js";
import { all, make, tally } from "./dom.js";

const COLOURS = 7;
const UNDERLINES = 4;
const EVEN_CHANCE = 0.5;

export class MarkedText {
  /** `facts` is as facts.py writes it. `offset` is the length of the documents before this one. */
  constructor(facts, section, side = ".text", offset = 0) {
    Object.assign(this, { id: facts.id, title: facts.title, hints: facts.hints, section, offset });
    // Offsets count code points, and a JavaScript string does so only if it has no surrogate pairs.
    this.letters = /[\ud800-\udbff]/.test(facts.text) ? [...facts.text] : facts.text;
    this.length = this.letters.length;
    this.chapters = facts.chapters.map(([start, title]) => ({ at: offset + start, title }));
    const entities = new Map(
      facts.entities.map(([id, name, gender, type, isShared]) => [id, { id, found: name, gender, type, isShared }]),
    );
    this.found = [...entities.values()];
    const mark = (element, start, end, id, reason, confidence) => {
      const found = entities.get(id) ?? null;
      const at = offset + start;
      return { text: this, element, start, end, at, found, entity: found, reason, confidence };
    };
    const [words, labels] = [all(section, `${side} .m`), all(section, `${side} .who`)];
    this.mentions = facts.mentions.map((row, index) => {
      const [start, end, id, kind, ruleNumber, confidence, nameConfidence, antecedent, runnerUp, error] = row;
      const [rule, reason] = facts.rules[ruleNumber];
      const details = {
        foundName: kind === "name" || rule === "hint",
        kind,
        nameConfidence,
        antecedent,
        runnerUp,
        error,
      };
      return Object.assign(mark(words[index], start, end, id, reason, confidence), details);
    });
    this.quotes = facts.quotes.map(([start, end, speaker, addressee, rule, confidence], index) => {
      const foundHearer = entities.get(addressee) ?? null;
      const details = { isQuote: true, foundHearer, hearer: foundHearer };
      return Object.assign(mark(labels[index], start, end, speaker, facts.quoteRules[rule], confidence), details);
    });
  }

  slice(start, end) {
    const letters = this.letters.slice(Math.max(start, 0), end);
    return typeof letters === "string" ? letters : letters.join("");
  }
}

export const wordsOf = (mark) => mark.text.slice(mark.start, mark.end);

export const personOf = (mark) => mark.entity?.person;

/** A link is doubtful when it, or the name that it leads to, is likelier wrong than right. */
export const isDoubtful = (mark) =>
  Boolean(mark.entity) &&
  !mark.isCorrected &&
  mark.kind !== "name" &&
  (mark.nameConfidence ?? mark.confidence ?? 1) < EVEN_CHANCE;

export const colourOf = (person) => `c${person.look % COLOURS}`;

const styleOf = (person) =>
  person.mentions.length === 1 && !person.isNamed ? "c6 lone" : `${colourOf(person)} s${person.look % UNDERLINES}`;

/** A person's name, marked as their mentions are. */
export const badge = (person) => make("span", { class: `m ${styleOf(person)}`, "data-n": person.number }, person.name);

export const numberInOrder = (marks) => {
  for (const [index, mark] of marks.entries()) mark.order = index;
};

/** Returns a function that lights up some marks, and puts out those that it lit before. */
export const lamp = () => {
  let lit = [];
  return (marks = []) => {
    if (marks === lit) return;
    for (const mark of lit) mark.element.removeAttribute("data-lit");
    for (const mark of marks) mark.element.setAttribute("data-lit", "");
    lit = marks;
  };
};

export class Book {
  /** People are numbered by rank, unless `keepsIds`. */
  constructor(texts, { keepsIds = false } = {}) {
    Object.assign(this, { texts, keepsIds, corrections: [], looks: 0 });
    this.length = texts.reduce((sum, text) => sum + text.length + 1, 0);
    this.everyMark = texts.flatMap((text) => [...text.quotes, ...text.mentions].sort((a, b) => a.start - b.start));
    this.markAt = new Map(this.everyMark.map((mark) => [mark.element, mark]));
    numberInOrder(this.everyMark);
    this.update();
  }

  /** Every correction is applied afresh to what was found, so that undoing is only leaving one out. */
  update() {
    const steps = this.corrections.flatMap((correction) => correction.steps);
    applyCorrections(this.texts, steps);
    this.marks = this.everyMark.filter((mark) => mark.entity || mark.isQuote);
    this.gatherPeople();
    for (const mark of this.everyMark) paint(mark);
  }

  gatherPeople() {
    const shared = new Set(this.texts.flatMap((text) => text.entities.filter((x) => x.isShared).map((x) => x.name)));
    const byName = new Map();
    const people = [];
    for (const text of this.texts) {
      for (const entity of text.entities) {
        const { name, gender, type } = entity;
        let person = byName.get(name);
        if (!person || person.entities.has(text)) {
          person = { name, gender, type, entities: new Map(), mentions: [], quotes: [], isShared: shared.has(name) };
          people.push(person);
          if (person.isShared && !byName.has(name)) byName.set(name, person);
        }
        person.entities.set(text, entity);
        person.isNamed ||= !entity.found;
        entity.person = person;
      }
    }
    for (const mark of this.marks) {
      const person = personOf(mark);
      person?.[mark.isQuote ? "quotes" : "mentions"].push(mark);
      if (mark.isName) person.isNamed = true;
    }
    for (const person of people) {
      person.isMain = person.type === "person" && Boolean(person.isNamed) && person.mentions.length > 1;
    }
    this.people = people
      .filter((person) => person.mentions.length || person.quotes.length)
      .sort((a, b) => b.isMain - a.isMain || b.mentions.length - a.mentions.length);
    // A person keeps their number and colour, however corrections change the ranks.
    for (const person of this.people) {
      const [first] = person.entities.values();
      first.look ??= this.looks++;
      person.look = first.look;
      person.number = this.keepsIds ? first.id : person.look + 1;
    }
  }
}

/** How a person's mentions of one kind are worded, the most used first. */
export const formsOf = (person, kind) =>
  tally(person.mentions.filter((mark) => mark.kind === kind).map((mark) => wordsOf(mark).replace(/\s+/g, " ")));

const paint = (mark) => {
  const person = personOf(mark);
  const state = `${isDoubtful(mark) ? " doubt" : ""}${mark.entity === mark.found ? "" : " moved"}`;
  const [classes, attribute, label] = mark.isQuote
    ? [`who ${person ? colourOf(person) : "c6 unknown"}${state}`, "data-who", person?.name ?? "?"]
    : [person ? `m ${styleOf(person)}${state}` : "", "data-n", person?.number];
  if (mark.classes === classes && mark.label === label) return;
  Object.assign(mark, { classes, label });
  mark.element.className = classes;
  mark.element.setAttribute(attribute, label);
};
