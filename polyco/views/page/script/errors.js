// The page of `polyco score --html`: the key beside the response, with a filter by kind of error.

import { Book, lamp, MarkedText, numberInOrder } from "./book.js";
import { all, make } from "./dom.js";
import { listen } from "./input.js";
import { Note } from "./note.js";
import { ReadingArea } from "./screen.js";
import { Tour } from "./tour.js";

const readPairs = (root) =>
  all(root, "section:has(script.facts)").map((section) => {
    const [key, response] = all(section, "script.facts").map((script, index) => {
      const text = new MarkedText(JSON.parse(script.textContent), section, index ? ".response" : ".key");
      return new Book([text], { keepsIds: true });
    });
    // Row by row, so that the marks are in the order of the screen.
    const elements = all(section, ".m, .who");
    const marks = elements.map((element) => key.markAt.get(element) ?? response.markAt.get(element));
    return { section, marks, key: key.texts[0] };
  });

export const showErrors = (root) => {
  const pairs = readPairs(root);
  const everyMark = pairs.flatMap((pair) => pair.marks);
  const markAt = new Map(everyMark.map((mark) => [mark.element, mark]));
  numberInOrder(everyMark);
  for (const mark of everyMark.filter(({ error }) => error)) {
    mark.badge = make("span", { class: "error" }, mark.error);
    mark.element.prepend(mark.badge);
  }
  const bar = root.querySelector(".filter");
  const screen = new ReadingArea([], bar);
  const tour = new Tour(screen, new Note(root, screen), bar.querySelector(".status"));
  let shown = everyMark;
  const light = lamp();

  const filter = () => {
    const kind = bar.querySelector(":checked").value;
    const errors = pairs.flatMap(({ section, marks, key }) => {
      const wrong = marks.filter((mark) => mark.error);
      for (const mark of wrong) mark.badge.hidden = Boolean(kind) && mark.error !== kind;
      section.hidden = Boolean(kind) && wrong.every((mark) => mark.badge.hidden);
      // An error that is marked on both sides is visited once, in the key.
      return wrong.filter((mark) => !mark.badge.hidden && (mark.text === key || mark.error === "spurious"));
    });
    shown = pairs.flatMap(({ section, marks }) => (section.hidden ? [] : marks));
    tour.note.select(null);
    tour.start(kind || "all errors", errors);
  };

  bar.oninput = filter;
  filter();
  listen(root, {
    tour,
    marks: () => shown,
    markAt: (element) => markAt.get(element),
    onPick: (mark) => tour.visit(mark, { scroll: false }),
    onHover: (mark) => light(mark?.entity?.person.mentions),
  });
};
