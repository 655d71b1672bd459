// The note on a mark: whose it is, why, and how surely. It shows the mark under the pointer, or else the selected one.

import { badge, personOf, wordsOf } from "./book.js";
import { make, shortened } from "./dom.js";

// In pixels.
const [GAP, NARROWEST] = [8, 220];
const QUOTED_LETTERS = 40;
const CONTEXT_LETTERS = 25;

const percent = (chance) => `${Math.min(Math.max(Math.round(100 * chance), 1), 99)}%`;

const line = (...children) => make("p", {}, ...children);

/** What the system linked a mention to. Where it does not say, a pronoun is shown with the last name or description. */
export const linkOf = (mark) => {
  if (mark.isQuote || mark.isCorrected) return null;
  const { mentions } = mark.text;
  if (mentions[mark.antecedent]?.entity) return { mark: mentions[mark.antecedent], words: "Linked to" };
  const isNoun = ({ kind }) => kind === "name" || kind === "common";
  const last = mentions.findLast((other) => other.at < mark.at && other.entity === mark.entity && isNoun(other));
  return last && mark.kind !== "name" ? { mark: last, words: "Last called" } : null;
};

const inContext = ({ text, start, end }) => {
  const before = text.slice(start - CONTEXT_LETTERS, start).replace(/^\S*\s/, "…");
  const after = text.slice(end, end + CONTEXT_LETTERS).replace(/\s\S*$/, "…");
  return make("q", {}, before, make("b", {}, shortened(text.slice(start, end), QUOTED_LETTERS)), after);
};

const sureness = ({ confidence, nameConfidence }) => {
  const known = [confidence, nameConfidence].filter((chance) => typeof chance === "number").map(percent);
  return known.length > 1
    ? `${known[0]} sure of the link, and ${known[1]} of the name.`
    : known[0] && `${known[0]} sure.`;
};

const heading = (mark) => {
  const person = personOf(mark);
  if (!mark.isQuote) return line(`“${shortened(wordsOf(mark), QUOTED_LETTERS)}” is `, badge(person));
  const hearer = mark.hearer ? [" to ", badge(mark.hearer.person)] : [];
  return person ? line("Said by ", badge(person), ...hearer) : line("The speaker is not known.");
};

const explanation = (mark) => {
  if (mark.isCorrected) return [line("You corrected this.")];
  if (!mark.entity) return [];
  const link = linkOf(mark);
  const [rival, chance] = mark.runnerUp ?? [];
  return [
    line(mark.entity === mark.found ? mark.reason : "This follows from one of your corrections."),
    link && line(`${link.words} `, inContext(link.mark)),
    line(sureness(mark)),
    chance && line("Runner-up: ", make("b", {}, rival ?? "someone new"), `, ${percent(chance)}.`),
  ].filter((element) => element?.textContent);
};

export class Note {
  /** `buttonsFor` gives what can be done with the selected mark. */
  constructor(root, screen, buttonsFor = () => []) {
    Object.assign(this, { screen, buttonsFor, here: null, hovered: null, isOpen: false });
    // As a popover it is above everything, and no part or notebook cell can clip it.
    this.element = make("div", { class: "note", popover: "manual", role: "status" });
    this.main = root.querySelector("main");
    root.append(this.element);
    for (const type of ["scroll", "resize"]) addEventListener(type, () => this.place(), { capture: true });
  }

  select(mark) {
    this.here?.element.classList.remove("here");
    mark?.element.classList.add("here");
    Object.assign(this, { here: mark, hovered: null, isOpen: Boolean(mark) });
    this.show();
  }

  hover(mark) {
    if (mark === this.hovered) return;
    this.hovered = mark;
    this.show();
  }

  /** The mark stays selected, so that stepping goes on from it. Returns whether there was anything to close. */
  close() {
    const wasShown = Boolean(this.shown);
    Object.assign(this, { hovered: null, isOpen: false });
    this.show();
    return wasShown;
  }

  show() {
    const selected = this.isOpen ? this.here : null;
    const mark = this.hovered ?? selected;
    this.shown = mark;
    if (mark) {
      const buttons = mark === selected ? this.buttonsFor(mark) : [];
      const row = buttons.length ? [make("div", { class: "row" }, ...buttons)] : [];
      this.element.replaceChildren(heading(mark), ...explanation(mark), ...row);
      this.element.classList.toggle("passing", !buttons.length);
    }
    this.place();
  }

  /** In the margin if there is room, or else beside the mark; and never off the screen. */
  place() {
    const isVisible = Boolean(this.shown) && !this.screen.side(this.shown);
    if (this.element.isConnected) this.element.togglePopover(isVisible);
    if (!isVisible) return;
    const mark = this.shown.element.getBoundingClientRect();
    const [margin, edge] = [this.main.getBoundingClientRect().right + GAP, document.documentElement.clientWidth - GAP];
    const isInMargin = edge - margin >= NARROWEST;
    this.element.style.maxWidth = isInMargin ? `${edge - margin}px` : "";
    const { offsetWidth: width, offsetHeight: height } = this.element;
    const lowest = innerHeight - GAP - height;
    const [over, under] = [mark.top - GAP - height, mark.bottom + GAP];
    // A quotation is checked by what follows its label, and a mention by what comes before it.
    const beside = under > lowest || (this.shown.isQuote && over > this.screen.top) ? over : under;
    this.element.style.left = `${isInMargin ? margin : Math.max(Math.min(mark.left, edge - width), GAP)}px`;
    this.element.style.top = `${Math.max(Math.min(isInMargin ? mark.top : beside, lowest), GAP)}px`;
  }
}
