// What is on the screen, and how to get somewhere. Measuring inside a part that the browser has skipped would make it
// lay that part out, so the parts are asked first.

import { all, bisect } from "./dom.js";

// A mark nearer to the screen's edge than this has too little around it to be checked.
const MARGIN = 60;

export class ReadingArea {
  /** `bar` holds the controls, and may stick to the top of the text. */
  constructor(texts, bar) {
    this.bar = bar;
    this.parts = texts.flatMap(({ section, offset }) =>
      all(section, ".part").map((element) => {
        const { start, end } = element.dataset;
        return { element, at: offset + Number(start), length: end - start };
      }),
    );
  }

  get top() {
    const bar = this.bar.getBoundingClientRect();
    const text = this.bar.parentNode.querySelector("main").getBoundingClientRect();
    return bar.right > text.left + 1 ? Math.max(bar.bottom, 0) : 0;
  }

  get isAtEnd() {
    return this.parts.at(-1)?.element.getBoundingClientRect().bottom <= innerHeight;
  }

  /** -1 above the screen, 1 below it, 0 on it. */
  side(mark, margin = 0) {
    const [top, bottom] = [this.top + margin, innerHeight - margin];
    for (const element of [mark.element.closest(".part"), mark.element]) {
      const box = element.getBoundingClientRect();
      if (box.bottom <= top) return -1;
      if (box.top >= bottom) return 1;
    }
    return 0;
  }

  /** The index of the first mark from the top of the screen on, or if `by` is -1, of the last up to its bottom. */
  nearest(marks, by) {
    return by > 0 ? bisect(marks, (mark) => this.side(mark) < 0) : bisect(marks, (mark) => this.side(mark) <= 0) - 1;
  }

  /** About how far into the text the top of the screen is. */
  get position() {
    const top = this.top + MARGIN;
    const passed = bisect(this.parts, ({ element }) => element.getBoundingClientRect().bottom <= top);
    const part = this.parts[Math.min(passed, this.parts.length - 1)];
    if (!part) return 0;
    const box = part.element.getBoundingClientRect();
    return part.at + part.length * Math.min(Math.max((top - box.top) / (box.height || 1), 0), 1);
  }

  reveal(mark) {
    if (this.side(mark, MARGIN)) this.scrollTo(mark.element, "center");
  }

  scrollTo(element, block) {
    this.goal = element;
    element.style.scrollMarginTop = `${this.top}px`;
    // Parts take their true height as they come into view, which moves the element; so this is done twice.
    const scroll = () => this.goal === element && element.scrollIntoView({ block });
    scroll();
    requestAnimationFrame(() => requestAnimationFrame(scroll));
  }
}
