// What each correction does, and the file that holds them. Both follow docs/corrections.md, as polyco/corrections.py
// does. A step is one entry of that file: `at` is a mark, and `to` is a mention, a name or null.

import { bisect } from "./dom.js";

const FORMAT_VERSION = 2;
const [TEXT_LETTERS, BEFORE_LETTERS] = [60, 40];

const quoteAround = ({ text, start }) => {
  const quote = text.quotes[bisect(text.quotes, (other) => other.start <= start) - 1];
  return quote && start < quote.end ? quote : null;
};

const give = (marks, entity) => {
  for (const mark of marks) Object.assign(mark, { entity, isCorrected: true });
};

const replaceEntity = (text, entity, heir) => {
  const own = [...text.mentions, ...text.quotes].filter((mark) => mark.entity === entity);
  give(own, heir);
  for (const quote of text.quotes) if (quote.hearer === entity) quote.hearer = heir;
};

const ACTIONS = {
  "move mention": ({ at }, to) => give([at], to),
  "move quotation": ({ at }, to) => {
    const { entity: speaker, text } = at;
    const inside = (kind, entity) =>
      text.mentions.filter((mark) => mark.kind === kind && mark.entity === entity && quoteAround(mark) === at);
    const [own, hearers] = [inside("I", speaker), inside("you", to)];
    give([at], to);
    if (!to) return;
    if (speaker) give(own, to);
    if (to !== at.hearer) return;
    at.hearer = speaker;
    if (speaker) give(hearers, speaker);
  },
  join: ({ at }, to) => replaceEntity(at.text, at.entity, to),
  rename: ({ at, name }) => Object.assign(at.entity, { name }),
  "no person": ({ at }) => replaceEntity(at.text, at.entity, null),
  narrator: ({ at: { text, entity } }) => {
    const told = text.mentions.filter((mark) => mark.kind === "I" && mark.entity && !quoteAround(mark));
    const named = new Set(text.mentions.filter((mark) => mark.kind === "name").map((mark) => mark.entity));
    for (const other of new Set(told.map((mark) => mark.entity))) {
      if (other !== entity && !named.has(other)) replaceEntity(text, other, entity);
    }
    give(
      told.filter((mark) => mark.entity !== entity),
      entity,
    );
  },
};

const targetOf = (step) => {
  const { at, to } = step;
  if (typeof to !== "string") return to?.entity ?? null;
  const bearer = [...at.text.mentions, ...at.text.quotes].find((mark) => mark.entity?.name === to);
  if (bearer) return bearer.entity;
  // The step keeps whom it made, so that they stay the same person when the steps are applied again.
  step.made ??= { gender: "unknown", type: "person" };
  at.text.entities.push(Object.assign(step.made, { name: to }));
  return step.made;
};

export const applyCorrections = (texts, steps) => {
  for (const text of texts) {
    text.entities = text.found.map((entity) => Object.assign(entity, { name: entity.found }));
    for (const mark of [...text.mentions, ...text.quotes]) {
      mark.entity = mark.found;
      mark.hearer = mark.foundHearer;
      mark.isCorrected = false;
    }
  }
  for (const step of steps) ACTIONS[step.action](step, targetOf(step));
};

/** The mention that stands for a person in a text. A name is the likeliest to be theirs in a later run too. */
const anchor = (person, text) => {
  const own = person.mentions.filter((mark) => mark.text === text);
  const names = own.filter((mark) => mark.kind === "name");
  const isShown = (mark) => person.name.endsWith(text.slice(mark.start, mark.end));
  return names.find(isShown) ?? names[0] ?? own.find((mark) => mark.end > mark.start) ?? own[0];
};

const anchors = (person) => [...person.entities.keys()].flatMap((text) => anchor(person, text) ?? []);

/** `to` is a person, a new name or null. */
export const moveSteps = (at, to) => [
  { action: at.isQuote ? "move quotation" : "move mention", at, to: to?.name ? (anchor(to, at.text) ?? to.name) : to },
];

/** One step for each document that the person is in. */
export const personSteps = (action, person, details = {}) => anchors(person).map((at) => ({ action, at, ...details }));

/** In a document that does not mention the other, there is nobody to join, and the person takes their name. */
export const joinSteps = (person, other) =>
  anchors(person).map((at) => {
    const to = anchor(other, at.text);
    return to ? { action: "join", at, to } : { action: "rename", at, name: other.name };
  });

const placeOf = ({ text, start, end }) => ({
  start,
  end,
  text: text.slice(start, Math.min(end, start + TEXT_LETTERS)),
  before: text.slice(start - BEFORE_LETTERS, start),
});

/** `given` is the hints that the page was made with, which the new corrections rest on. */
export const hintsFile = (given, steps) => {
  const entries = steps.map(({ action, at, to, name }) => ({
    action,
    document: at.text.id,
    at: placeOf(at),
    to: to?.text ? placeOf(to) : to,
    name,
  }));
  const corrections = [...(given.corrections ?? []), ...entries];
  return `${JSON.stringify({ format_version: FORMAT_VERSION, people: given.people ?? [], corrections }, null, 2)}\n`;
};
