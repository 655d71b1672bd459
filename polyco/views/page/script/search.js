// Finding a person by what they are called. Letter case, accents and punctuation are ignored.

import { formsOf } from "./book.js";

const plainWords = (text) =>
  text
    .normalize("NFKD")
    .replace(/\p{M}|['’]s$/gu, "")
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? [];

// From the best match to the worst. "Mrs. Bennet" must be in one form, and not spread over two.
const MATCHES = [
  (words, sought) => words.join(" ") === sought.join(" "),
  (words, sought) => sought.every((part) => words.includes(part)),
  (words, sought) => sought.every((part) => words.some((word) => word.startsWith(part))),
  (words, sought) => sought.every((part) => words.some((word) => word.includes(part))),
];

/** Any match on a name beats any on a description, and the name that is shown beats the others. */
const searchable = (person) => {
  const forms = (list, rank) => list.map(([form, uses]) => ({ form, uses, rank, words: plainWords(form) }));
  const described = 2 * MATCHES.length;
  return [
    ...forms([[person.name, person.mentions.length]], person.isNamed ? 0 : described),
    ...forms(formsOf(person, "name"), 1),
    ...forms(formsOf(person, "common"), described + 1),
  ];
};

const byFit = (one, other) => one.rank - other.rank || other.uses - one.uses;

/** The people who match, the best first, each with the form that matched. */
export const search = (people, query) => {
  const sought = plainWords(query);
  if (!sought.length) return people.map((person) => ({ person }));
  const bestOf = (person) => {
    person.forms ??= searchable(person);
    const fits = person.forms.flatMap(({ form, uses, rank, words }) => {
      const match = MATCHES.findIndex((matches) => matches(words, sought));
      return match < 0 ? [] : { person, form, uses, rank: rank + 2 * match };
    });
    return fits.sort(byFit).slice(0, 1);
  };
  return people.flatMap(bestOf).sort(byFit);
};
