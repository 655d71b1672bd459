// The reader's page: the panel of people beside the text.

import { Book, badge, colourOf, isDoubtful, lamp, MarkedText, personOf } from "./book.js";
import { Contents } from "./contents.js";
import { all, figure, fillList, leadInto, make } from "./dom.js";
import { Editor } from "./editor.js";
import { listen } from "./input.js";
import { linkOf, Note } from "./note.js";
import { personRow, STRIP_BINS, strip } from "./people.js";
import { ReadingArea } from "./screen.js";
import { search } from "./search.js";
import { showTalk } from "./talk.js";
import { Tour } from "./tour.js";

// The list begins with the main people, or with this many if they are fewer, but with no more than a book has.
const [SHORT_LIST, LONG_LIST] = [20, 200];
const KEYS = {
  "/": "search",
  "?": "help",
  "]": "nextChapter",
  "[": "previousChapter",
  l: "link",
  d: "doubts",
  q: "talk",
  m: "move",
  r: "rename",
  j: "join",
  i: "narrator",
  x: "noPerson",
  u: "undo",
  "Control+z": "undo",
  s: "save",
};

const readTexts = (root) => {
  let offset = 0;
  return all(root, "script.facts").map((script) => {
    const text = new MarkedText(JSON.parse(script.textContent), script.parentNode, ".text", offset);
    offset += text.length + 1;
    return text;
  });
};

export class Reader {
  constructor(root) {
    const texts = readTexts(root);
    this.find = (selector) => root.querySelector(selector);
    this.book = new Book(texts);
    this.screen = new ReadingArea(texts, this.find(".panel"));
    this.note = new Note(root, this.screen, (mark) => this.noteButtons(mark));
    this.tour = new Tour(this.screen, this.note, this.find(".status"));
    this.contents = new Contents(this.find(".contents"), texts, this.tour);
    this.editor = new Editor(root, this.book, (entity) => this.refresh(entity));
    // `marksNow` gives the tour's marks again after a correction.
    Object.assign(this, { chosen: null, lamp: lamp(), marksNow: () => [] });
    if (root.parentNode.matches(".polyco-page") && texts.length) {
      document.title = `${texts[0].title}${texts.length > 1 ? ` and ${figure(texts.length - 1)} more` : ""} – polyco`;
    }
    this.connect(root);
    this.refresh();
  }

  connect(root) {
    const [input, list, slider] = [this.find(".panel input"), this.find(".panel .list"), this.find(".track input")];
    listen(root, {
      tour: this.tour,
      marks: () => this.book.marks,
      markAt: (element) => this.book.markAt.get(element),
      keys: KEYS,
      actions: this.actions(input),
      onPick: (mark) => this.pick(mark),
      onHover: (mark) => this.light(mark && personOf(mark)),
    });
    leadInto(input, list);
    input.oninput = () => {
      this.fold(false);
      this.listPeople();
    };
    list.onpointerover = ({ target }) => this.light(target.closest(".person")?.person);
    list.onpointerleave = () => this.light();
    this.find("main").addEventListener("focusin", () => this.follow());
    this.find(".contents").addEventListener("input", () => this.fold(true));
    slider.onchange = () => this.slide(slider);
    addEventListener("scroll", ({ target }) => target.contains?.(root) && this.follow(), { capture: true });
  }

  actions(input) {
    const { editor, note, tour, contents } = this;
    const onChosen = (act) => () => this.chosen && act(this.chosen);
    const step = (by) => () => {
      if (!tour.name && this.book.people.length) this.choose(this.book.people[0]);
      this.fold(true);
      tour.step(by);
    };
    return {
      next: step(1),
      previous: step(-1),
      nextChapter: () => contents.step(1),
      previousChapter: () => contents.step(-1),
      search: () => {
        input.focus({ preventScroll: true });
        input.select();
      },
      fold: () => this.fold(!this.find(".folded")),
      help: () => this.find(".help").showModal(),
      dismiss: () => this.dismiss(input),
      doubts: () => {
        this.choose(null);
        this.startTour("doubtful", () => this.book.marks.filter(isDoubtful));
        this.enter();
      },
      talk: () => this.talk(this.chosen?.quotes.length ? this.chosen : null),
      link: () => tour.visit(note.here && linkOf(note.here)?.mark),
      move: () => note.here && editor.move(note.here),
      rename: onChosen((person) => editor.rename(person)),
      join: onChosen((person) => editor.join(person)),
      noPerson: onChosen((person) => editor.noPerson(person)),
      narrator: onChosen((person) => editor.narrator(person, contents.current.text)),
      undo: () => editor.undo(),
      save: () => editor.save(),
    };
  }

  noteButtons(mark) {
    const button = (action, words, key) => make("button", { "data-do": action, title: `Key: ${key}` }, words);
    const move = button("move", mark.isQuote ? "Someone else says it…" : "Someone else…", "m");
    return linkOf(mark) ? [move, button("link", "Go to the link", "l")] : [move];
  }

  /** On a phone the list covers the text, so it gives way. */
  fold(isFolded) {
    this.find(".panel").classList.toggle("folded", isFolded);
    this.find(".fold").setAttribute("aria-expanded", !isFolded);
    if (!isFolded) this.note.close();
  }

  dismiss(input) {
    const isSearching = document.activeElement === input && input.value;
    input.value = "";
    this.listPeople();
    if (isSearching) return;
    this.fold(true);
    this.choose(null);
    this.find("main").focus({ preventScroll: true });
  }

  listPeople() {
    const { book } = this;
    const query = this.find(".panel input").value.trim();
    const first = Math.min(Math.max(query ? 0 : book.people.filter((x) => x.isMain).length, SHORT_LIST), LONG_LIST);
    const row = (match) =>
      personRow(book, match, () => {
        this.choose(match.person);
        this.enter();
      });
    const empty = query ? "No one matches." : "No people found.";
    fillList(this.find(".panel .list"), search(book.people, query), row, { first, empty });
    this.pressRow();
  }

  pressRow() {
    for (const row of all(this.find(".panel"), ".person")) row.setAttribute("aria-pressed", row.person === this.chosen);
  }

  light(person = null) {
    this.lamp((person ?? this.chosen)?.mentions);
  }

  choose(person) {
    this.showChosen(person);
    this.startTour(person?.name ?? "", () => this.chosen?.mentions ?? []);
  }

  showChosen(person) {
    this.chosen = person;
    const card = this.find(".chosen");
    card.hidden = !person;
    if (person) {
      card.querySelector("p").replaceChildren(badge(person));
      card.querySelector(".quotations").hidden = !person.quotes.length;
    }
    this.pressRow();
    this.light();
  }

  startTour(name, marksNow) {
    this.marksNow = marksNow;
    this.tour.start(name, marksNow());
    this.find(".track").hidden = !name;
    this.find(".track").className = `track ${this.chosen ? colourOf(this.chosen) : "c6"}`;
    this.find(".track svg").replaceWith(strip(this.tour.marks, this.book.length));
    this.follow();
  }

  enter() {
    this.fold(true);
    this.tour.enter();
  }

  pick(mark) {
    const person = personOf(mark) ?? null;
    // Someone who is checking the doubtful links goes on with them.
    if (this.tour.marks.includes(mark)) this.showChosen(person);
    else if (!mark.isQuote || !person) this.choose(person);
    else {
      this.showChosen(person);
      this.startTour(`${person.name} speaks`, () => this.chosen?.quotes ?? []);
    }
    this.tour.visit(mark, { scroll: false });
  }

  talk(person) {
    if (this.find(".talking").hidden) return;
    const onRead = (name, quotes, quote) => {
      const { entity } = quote;
      this.showChosen(entity.person);
      this.startTour(name, () => quotes.filter((other) => personOf(other) === entity.person));
      this.fold(true);
      this.tour.visit(quote);
    };
    this.note.close();
    showTalk(this.find(".talk"), this.book, person, (quote) => this.contents.titleAt(quote.at), onRead);
  }

  follow() {
    const { here } = this.note;
    const position = here && !this.screen.side(here) ? here.at : this.screen.position;
    const slider = this.find(".track input");
    this.slidTo = Math.round((position * STRIP_BINS) / this.book.length);
    slider.value = this.slidTo;
    this.contents.follow(position);
  }

  /** Goes to the mark nearest to the slider, among those in the direction that it moved. */
  slide(slider) {
    const place = (mark) => Math.round((mark.at * STRIP_BINS) / this.book.length);
    const [from, to] = [this.slidTo, Number(slider.value)];
    const ahead = this.tour.marks.filter((mark) => Math.sign(place(mark) - from) === Math.sign(to - from));
    const distance = (mark) => Math.abs((mark.at * STRIP_BINS) / this.book.length - to);
    this.tour.visit(ahead.sort((a, b) => distance(a) - distance(b))[0], { focus: false });
    this.follow();
  }

  /** After a correction every person is made anew, so the chosen one is found again through an entity. */
  refresh(entity = this.chosen?.entities.values().next().value) {
    const { book, tour, note } = this;
    const [before, hadFocus] = [this.chosen, this.find(":focus")];
    const person = book.people.find((other) => [...other.entities.values()].includes(entity)) ?? null;
    this.listPeople();
    this.showChosen(person);
    if (before && before.name !== person?.name) this.choose(person);
    else this.startTour(tour.name, this.marksNow);
    if (note.here?.entity || note.here?.isQuote) note.show();
    else note.close();
    const doubts = this.find('[data-do="doubts"]');
    const count = book.marks.filter(isDoubtful).length;
    Object.assign(doubts, { hidden: !count, textContent: `${figure(count)} doubtful` });
    this.find(".talking").hidden = !book.people.some((other) => other.quotes.length);
    if (hadFocus && !hadFocus.checkVisibility()) this.find("main").focus({ preventScroll: true });
  }
}
