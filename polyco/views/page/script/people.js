// A person's row in a list, and the strip that shows where they are in the text.

import { badge, colourOf } from "./book.js";
import { counted, make, shortened, tally } from "./dom.js";

export const STRIP_BINS = 100;
const FORM_LETTERS = 40;

/** A bar for each hundredth of the text that has any of the marks; the taller, the more. */
export const strip = (marks, length) => {
  const counts = tally(marks.map((mark) => Math.floor((mark.at * STRIP_BINS) / length)));
  const bars = counts.map(([place, count]) => `M${place}.5 10v-${(3 + (7 * count) / counts[0][1]).toFixed(1)}`);
  const frame = { viewBox: `0 0 ${STRIP_BINS} 10`, preserveAspectRatio: "none", "aria-hidden": true, class: "strip" };
  return make("svg", frame, make("path", { d: bars.join("") }));
};

/** `form` is what a search matched. */
export const personRow = (book, { person, form }, onclick) => {
  const { name, type, gender, mentions, quotes, entities } = person;
  const facts = [
    form && form !== name && `“${shortened(form, FORM_LETTERS)}”`,
    type === "person" ? gender !== "unknown" && gender : type,
    counted(mentions.length, "mention"),
    quotes.length && counted(quotes.length, "quote"),
    book.texts.length > 1 &&
      `in ${entities.size > 1 ? counted(entities.size, "document") : [...entities.keys()][0].title}`,
  ];
  const small = make("small", {}, facts.filter(Boolean).join(", "));
  const attributes = { class: `person ${colourOf(person)}`, onclick };
  return Object.assign(make("button", attributes, badge(person), " ", small, strip(mentions, book.length)), { person });
};
