// Small helpers. Users' words reach the page only as text nodes and attribute values, never as markup.

const SVG_TAGS = new Set(["svg", "path", "title"]);

export const all = (root, selector) => [...root.querySelectorAll(selector)];

export const make = (tag, attributes = {}, ...children) => {
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "onclick") element.onclick = value;
    else element.setAttribute(name, value);
  }
  element.append(...children.filter(Boolean));
  return element;
};

export const figure = (number) => number.toLocaleString("en");

export const counted = (number, noun) => `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;

export const shortened = (text, most) => {
  const letters = [...text.replace(/\s+/g, " ").trim()];
  return letters.length > most ? `${letters.slice(0, most).join("")}…` : letters.join("");
};

/** Each distinct value with its count, the most frequent first. */
export const tally = (values) => {
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((one, other) => other[1] - one[1]);
};

/** How many of the items come before the first that fails the test. All those that pass must come first. */
export const bisect = (items, isBefore) => {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isBefore(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
};

const ROWS_AT_ONCE = 100;

/** A list of buttons that is one stop for Tab, and is walked with the arrow keys. Long ones are shown in stages. */
export const fillList = (list, items, toButton, { first = ROWS_AT_ONCE, empty = "" } = {}) => {
  const add = (start, end) => {
    const buttons = items.slice(start, end).map(toButton);
    if (end < items.length) {
      const more = make("button", { class: "more" }, `${figure(items.length - end)} more`);
      more.onclick = () => {
        add(end, end + ROWS_AT_ONCE)[0].focus();
        more.remove();
      };
      buttons.push(more);
    }
    for (const button of buttons) button.tabIndex = -1;
    list.append(...buttons);
    return buttons;
  };
  list.replaceChildren(...(items.length ? [] : [make("p", { class: "nobody" }, empty)]));
  add(0, first)[0]?.setAttribute("tabindex", 0);
  list.onkeydown = (event) => {
    const { previousSibling, nextSibling } = event.target;
    const keys = { ArrowUp: previousSibling, ArrowDown: nextSibling, Home: list.firstChild, End: list.lastChild };
    if (!(event.key in keys)) return;
    keys[event.key]?.focus();
    event.preventDefault();
  };
  list.addEventListener("focusin", moveTabStop);
};

const moveTabStop = ({ currentTarget, target }) => {
  if (target === currentTarget) return;
  currentTarget.querySelector('[tabindex="0"]')?.setAttribute("tabindex", -1);
  target.tabIndex = 0;
};

/** Enter in a search box takes the first row of its list, and the down arrow goes there. */
export const leadInto = (input, list) => {
  input.addEventListener("keydown", (event) => {
    const first = list.querySelector("button");
    if (event.key === "Enter" && !event.isComposing) first?.click();
    else if (event.key === "ArrowDown") first?.focus();
    else return;
    event.preventDefault();
  });
};
