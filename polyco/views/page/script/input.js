// The pointer and the keys, as both the reader's page and the page of errors take them.

/** `keys` and `actions` map a key, or a button's data-do, to what it does. `markAt` finds an element's mark. */
export const listen = (root, { tour, marks, markAt, keys, actions, onPick, onHover }) => {
  const { note, screen } = tour;
  const main = root.querySelector("main");
  const markOf = (event) => markAt(event.target.closest(".m, .who"));
  const stepping = { next: () => tour.step(1), previous: () => tour.step(-1) };
  const commands = { ...stepping, read: () => tour.visit(marks()[screen.nearest(marks(), 1)]), ...actions };

  root.addEventListener("click", (event) => {
    const mark = markOf(event);
    // The end of a drag that selects text is a click too.
    if (mark && getSelection().isCollapsed) onPick(mark);
    else if (main.contains(event.target)) note.close();
    else commands[event.target.closest("[data-do]")?.dataset.do]?.();
  });

  // Not mouseover, which also comes when the text scrolls under a resting pointer.
  const hover = (mark) => {
    if (mark === note.hovered) return;
    note.hover(mark);
    onHover(mark);
  };
  main.addEventListener("pointermove", (event) => event.pointerType === "mouse" && hover(markOf(event) ?? null));
  main.addEventListener("pointerleave", () => hover(null));

  // The marks are not stops for Tab, or the browser would go to the first in the book.
  const tabThrough = (event) => {
    const isLeaving = event.shiftKey && event.target === main;
    const mark = isLeaving ? null : marks()[tour.following(marks(), event.shiftKey ? -1 : 1)];
    tour.visit(mark);
    return Boolean(mark);
  };

  const onKey = (event) => {
    const { target, key } = event;
    if (event.altKey || target.closest("dialog")) return false;
    if (key === "Tab") return main.contains(target) && tabThrough(event);
    if (key === "Escape") {
      if (!note.close()) commands.dismiss?.();
      return true;
    }
    if (target.matches('input[type="search"], select')) return false;
    if (key === "Enter" && markOf(event)) {
      onPick(markOf(event));
      return true;
    }
    const held = event.ctrlKey || event.metaKey ? "Control+" : "";
    const command = commands[{ n: "next", p: "previous", ...keys }[held + key]];
    command?.();
    return Boolean(command);
  };

  // In a notebook, keys that are pressed elsewhere are the notebook's, and those pressed here are not.
  (root.parentNode.matches(".polyco-page") ? document : root).addEventListener("keydown", (event) => {
    if (!onKey(event)) return;
    event.preventDefault();
    event.stopPropagation();
  });
};
