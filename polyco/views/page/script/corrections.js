// What each correction does, and the file that holds them. Both follow docs/corrections.md, as polyco/corrections
// does. A step is one entry of that file: `at` is a mark, and `to` is a mention, a name or null.

import { bisect, tally } from "./dom.js";

const FORMAT_VERSION = 2;
const [TEXT_LETTERS, BEFORE_LETTERS] = [60, 40];

const quoteAround = ({ text, start }) => {
  const quote = text.quotes[bisect(text.quotes, (other) => other.start <= start) - 1];
  return quote && start < quote.end ? quote : null;
};

const give = (marks, entity) => {
  for (const mark of marks) mark.entity = entity;
};

/** What is moved on the user's word is certain. What only follows from that is as doubtful as it was. */
const pin = (marks, entity) => {
  for (const mark of marks) if (mark.entity !== entity) Object.assign(mark, { entity, isCorrected: true });
};

const mentionsOf = (text, entity) => text.mentions.filter((mark) => mark.entity === entity);

const hasName = (text, entity) => mentionsOf(text, entity).some((mark) => mark.isName);

const replaceEntity = (text, entity, heir) => {
  give([...mentionsOf(text, entity), ...text.quotes.filter((quote) => quote.entity === entity)], heir);
  for (const quote of text.quotes) if (quote.hearer === entity) quote.hearer = heir;
};

const moveQuotation = ({ at }, to) => {
  const { entity: speaker, text } = at;
  const inside = text.mentions.filter((mark) => mark.entity && at.start <= mark.start && mark.start < at.end);
  // With no speaker, the "I" was an entity of its own.
  const isSpeaker = ({ entity }) => (speaker ? entity === speaker : !hasName(text, entity));
  const own = inside.filter((mark) => mark.kind === "I" && isSpeaker(mark));
  if (to && to === at.hearer) {
    const heard = inside.filter((mark) => mark.kind === "you" && mark.entity === to);
    give(heard, speaker);
    at.hearer = speaker;
  }
  give(own, to);
  pin([at], to);
};

const narrate = ({ at: { text, entity } }) => {
  const told = text.mentions.filter((mark) => mark.kind === "I" && mark.entity && !quoteAround(mark));
  const nameless = [...new Set(told.map((mark) => mark.entity))].filter((other) => !hasName(text, other));
  pin(told, entity);
  for (const other of nameless) replaceEntity(text, other, entity);
};

const ACTIONS = {
  "move mention": ({ at, to: target }, to) => {
    pin([at], to);
    at.isName = at.kind === "name" || (typeof target === "string" && !hasName(at.text, to));
  },
  "move quotation": moveQuotation,
  join: ({ at }, to) => replaceEntity(at.text, at.entity, to),
  rename: ({ at, name }) => {
    at.entity.name = name;
    at.isName ||= !hasName(at.text, at.entity);
  },
  "no person": ({ at }) => replaceEntity(at.text, at.entity, null),
  narrator: narrate,
};

const targetOf = (step) => {
  const { at, to } = step;
  if (typeof to !== "string") return to?.entity ?? null;
  const bearers = [...at.text.mentions, ...at.text.quotes].map((mark) => mark.entity).filter((x) => x?.name === to);
  if (bearers.length) return tally(bearers)[0][0];
  // The step keeps whom it made, so that they stay the same person when the steps are applied again.
  step.made ??= { gender: "unknown", type: "person" };
  at.text.entities.push(Object.assign(step.made, { name: to }));
  return step.made;
};

/** Someone who has lost every mention is gone, and nobody speaks to themselves. */
const tidy = (text) => {
  const present = new Set(text.mentions.map((mark) => mark.entity));
  for (const { entity } of text.quotes) if (entity && !entity.found) present.add(entity);
  for (const quote of text.quotes) {
    if (!present.has(quote.entity)) give([quote], null);
    if (!present.has(quote.hearer) || quote.hearer === quote.entity) quote.hearer = null;
  }
};

export const applyCorrections = (texts, steps) => {
  for (const text of texts) {
    text.entities = text.found.map((entity) => Object.assign(entity, { name: entity.found }));
    for (const mark of [...text.mentions, ...text.quotes]) {
      Object.assign(mark, { entity: mark.found, hearer: mark.foundHearer, isName: mark.foundName, isCorrected: false });
    }
  }
  for (const step of steps) ACTIONS[step.action](step, targetOf(step));
  for (const text of new Set(steps.map((step) => step.at.text))) tidy(text);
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
