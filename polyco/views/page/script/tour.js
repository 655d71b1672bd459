// Stepping through marks: a person's, the doubtful ones, or the errors of one kind.

import { bisect, figure } from "./dom.js";

export class Tour {
  constructor(screen, note, status) {
    Object.assign(this, { screen, note, status });
    this.start("", []);
  }

  start(name, marks) {
    Object.assign(this, { name, marks });
    this.report();
  }

  report() {
    const index = this.marks.indexOf(this.note.here);
    const place = `${index < 0 ? "" : `${figure(index + 1)} of `}${figure(this.marks.length)}`;
    this.status.textContent = this.name && `${place} · ${this.name}`;
  }

  /** Selects a mark, which need not be on the tour. */
  visit(mark, { scroll = true, focus = true } = {}) {
    if (!mark) return;
    if (scroll) this.screen.reveal(mark);
    mark.element.tabIndex = -1;
    this.note.select(mark);
    if (focus) mark.element.focus({ preventScroll: true });
    this.report();
  }

  /** The mark after or before the selected one; or, once that has been scrolled away, the nearest to the screen. */
  following(marks, by) {
    const { here } = this.note;
    if (!here || this.screen.side(here)) return this.screen.nearest(marks, by);
    const index = marks.indexOf(here);
    if (index >= 0) return index + by;
    return bisect(marks, (mark) => mark.order < here.order) - (by < 0);
  }

  step(by) {
    this.visit(this.marks.at(this.following(this.marks, by) % this.marks.length));
  }

  /** Stays as near as it can to what is being read. */
  enter() {
    this.visit(this.marks[this.screen.nearest(this.marks, 1)] ?? this.marks.at(-1));
  }
}
