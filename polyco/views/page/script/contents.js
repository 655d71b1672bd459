// The list of chapters and documents, which follows the reader through the text.

import { bisect, shortened } from "./dom.js";

const TITLE_LETTERS = 60;

export class Contents {
  constructor(select, texts, { screen, note }) {
    Object.assign(this, { select, screen, note });
    const isFolder = texts.length > 1;
    this.entries = texts.flatMap((text) => {
      const heading = { at: text.offset, title: text.title, text, isDocument: true };
      const chapters = text.chapters.map((chapter) => ({ ...chapter, text }));
      return isFolder || chapters[0]?.at !== 0 ? [heading, ...chapters] : chapters;
    });
    for (const { title, isDocument } of this.entries) {
      select.append(new Option(`${isFolder && !isDocument ? "\u2003" : ""}${shortened(title, TITLE_LETTERS)}`));
    }
    select.hidden = this.entries.length < 2;
    select.onchange = () => this.go(select.selectedIndex);
  }

  indexAt(position) {
    return Math.max(bisect(this.entries, (entry) => entry.at <= position) - 1, 0);
  }

  get current() {
    return this.entries[this.select.selectedIndex];
  }

  titleAt(position) {
    return this.select.hidden ? "" : this.entries[this.indexAt(position)].title;
  }

  follow(position) {
    // The last entries may be too short to reach the top of the screen, and one that was chosen stays so while it shows.
    const box = this.asked?.getBoundingClientRect();
    if (box && box.top >= this.screen.top - 1 && box.top < innerHeight && this.screen.isAtEnd && !this.note.here)
      return;
    this.select.selectedIndex = this.indexAt(position);
  }

  go(index) {
    const entry = this.entries[index];
    if (!entry) return;
    const { parts } = this.screen;
    this.asked = entry.isDocument ? entry.text.section : parts[bisect(parts, ({ at }) => at <= entry.at) - 1].element;
    this.select.selectedIndex = index;
    this.note.select(null);
    this.screen.scrollTo(this.asked, "start");
  }

  step(by) {
    this.go(this.select.selectedIndex + by);
  }
}
