// The drawing of who speaks to whom, beside each person's quotations.

import { colourOf, personOf, wordsOf } from "./book.js";
import { counted, figure, fillList, make, shortened, tally } from "./dom.js";

// More names than this do not fit around a phone's screen.
const MOST_DRAWN = 12;
// In hundredths of the drawing: the ring's radii, and how far a line bows to its right so that the answer has room.
const [RING_WIDTH, RING_HEIGHT, BOW] = [37, 44, 0.14];
const [THINNEST, THICKEST] = [1, 14];
const SAID_LETTERS = 240;

const hearerOf = (quote) => quote.hearer?.person;

/** The chosen person and their main partners are always drawn; the rest are those who speak most. */
const drawnPeople = (speakers, chosen) => {
  const hearers = (people) => tally(people.flatMap((x) => x.quotes.map(hearerOf)).filter(Boolean)).map(([x]) => x);
  const wanted = [chosen, ...hearers([chosen]).slice(0, MOST_DRAWN / 3), ...speakers, ...hearers(speakers)];
  const ranked = [...new Set(wanted)].slice(0, MOST_DRAWN).sort((a, b) => a.look - b.look);
  // The main people have the thickest lines, which need length, so each leads a quarter of the ring.
  return [0, 2, 1, 3].flatMap((quarter) => ranked.filter((_, index) => index % 4 === quarter));
};

const drawing = (people, chosen, onChoose) => {
  const places = new Map(
    people.map((person, index) => {
      // At even heights, since names are wide and would overlap at the top and the bottom.
      const height = 1 - 2 * Math.abs(1 - (2 * index) / people.length);
      const across = Math.sqrt(1 - height ** 2) * (2 * index < people.length ? 1 : -1);
      return [person, [50 + RING_WIDTH * across, 50 + RING_HEIGHT * height]];
    }),
  );
  const ties = people.flatMap((speaker) =>
    tally(speaker.quotes.map(hearerOf))
      .filter(([hearer]) => places.has(hearer) && hearer !== speaker)
      .map(([hearer, count]) => ({ speaker, hearer, count })),
  );
  const most = Math.max(...ties.map((tie) => tie.count));
  const lines = ties.map(({ speaker, hearer, count }) => {
    const [[x, y], [toX, toY]] = [places.get(speaker), places.get(hearer)];
    const d = `M${x} ${y}Q${(x + toX) / 2 - BOW * (toY - y)} ${(y + toY) / 2 + BOW * (toX - x)} ${toX} ${toY}`;
    const classes = `${colourOf(speaker)}${speaker === chosen || hearer === chosen ? " near" : ""}`;
    const title = make("title", {}, `${speaker.name} to ${hearer.name}: ${counted(count, "quotation")}`);
    return make(
      "path",
      { d, class: classes, "stroke-width": THINNEST + ((THICKEST - THINNEST) * count) / most },
      title,
    );
  });
  const names = people.map((person) => {
    const [x, y] = places.get(person);
    const attributes = { class: colourOf(person), style: `left:${x}%;top:${y}%`, "aria-pressed": person === chosen };
    return make("button", { ...attributes, onclick: () => onChoose(person) }, person.name);
  });
  return [make("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, ...lines), ...names];
};

/** `onRead` is given a name for the listed quotations, those quotations, and the one that was chosen. */
export const showTalk = (dialog, book, chosen, placeOf, onRead) => {
  const speakers = book.people.filter((x) => x.quotes.length).sort((a, b) => b.quotes.length - a.quotes.length);
  const people = drawnPeople(speakers, chosen ?? speakers[0]);
  const [select, list] = [dialog.querySelector("select"), dialog.querySelector(".list")];
  const choose = (person) => {
    dialog.querySelector(".drawing").replaceChildren(...drawing(people, person, choose));
    dialog.querySelector('[aria-pressed="true"]').focus();
    const hearers = tally(person.quotes.map(hearerOf).filter(Boolean));
    const options = hearers.map(([hearer, count]) => new Option(`${person.name} to ${hearer.name} (${figure(count)})`));
    select.replaceChildren(new Option(`${person.name}: ${counted(person.quotes.length, "quotation")}`), ...options);
    select.onchange = () => {
      const [hearer] = hearers[select.selectedIndex - 1] ?? [];
      const quotes = person.quotes.filter((quote) => !hearer || hearerOf(quote) === hearer);
      const row = (quote) => {
        const where = [hearerOf(quote) && `to ${hearerOf(quote).name}`, placeOf(quote)].filter(Boolean).join(" · ");
        const onclick = () => {
          dialog.close();
          onRead(`${personOf(quote).name} ${hearer ? `to ${hearer.name}` : "speaks"}`, quotes, quote);
        };
        return make("button", { onclick }, shortened(wordsOf(quote), SAID_LETTERS), " ", make("small", {}, where));
      };
      fillList(list, quotes, row, { empty: "No quotations." });
      list.scrollTop = 0;
    };
    select.onchange();
  };
  dialog.showModal();
  choose(chosen ?? speakers[0]);
};
