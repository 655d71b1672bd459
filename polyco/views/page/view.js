// A notebook holds this script once for each result, so listeners are on the document and are added once.
if (!window.polycoView) {
  window.polycoView = true;
  const NOTE_MARGIN = 20;
  const all = (root, selector) => [...root.querySelectorAll(selector)];
  const chainOf = (mark) => all(mark.closest(".chains"), `.text .m[data-n="${CSS.escape(mark.dataset.n)}"]`);
  const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").replace(/’/g, "'").toLowerCase();

  // The marks that the step buttons go through: a person's, the doubtful ones, or the errors of one kind.
  let tour = { controls: null, name: "", marks: [], index: -1, isChain: false };
  let lit = [];
  let noted = null;

  const light = (marks) => {
    if (marks[0] === lit[0] && marks.length === lit.length) return;
    lit.forEach((mark) => mark.classList.remove("lit"));
    lit = marks;
    lit.forEach((mark) => mark.classList.add("lit"));
  };

  const showNote = (mark) => {
    noted?.classList.remove("noted");
    noted = mark?.dataset.note ? mark : null;
    if (!noted) return;
    mark.classList.add("noted");
    mark.setAttribute("aria-description", mark.dataset.note);
    const room = document.documentElement.clientWidth - mark.getClientRects()[0].left;
    const width = parseFloat(getComputedStyle(mark, "::before").width) + NOTE_MARGIN;
    mark.style.setProperty("--shift", `${Math.min(0, room - width)}px`);
  };

  const point = (event) => {
    const row = event.target.closest?.(".polyco .person");
    const mark = row ? row.querySelector(".m") : event.target.closest?.(".polyco .m");
    light(mark ? chainOf(mark) : tour.isChain ? tour.marks : []);
    showNote(mark);
  };

  const report = () => {
    const { controls, name, marks, index } = tour;
    const place = index < 0 ? marks.length.toLocaleString("en") : `${index + 1} of ${marks.length}`;
    controls.querySelector(".status").textContent = `${place} · ${name}`;
    const length = controls.closest(".book")?.dataset.length;
    if (length && index >= 0) controls.style.setProperty("--at", `${(100 * marks[index].dataset.at) / length}%`);
  };

  const startTour = (controls, name, marks, button = null) => {
    all(document, '.polyco [aria-pressed="true"]').forEach((other) => other.setAttribute("aria-pressed", "false"));
    button?.setAttribute("aria-pressed", "true");
    tour.marks[tour.index]?.classList.remove("here");
    const strip = button?.querySelector("svg");
    tour = { controls, name, marks, index: -1, isChain: Boolean(strip) };
    const track = controls.querySelector(".track");
    if (track) {
      track.replaceChildren(...(strip ? [strip.cloneNode(true)] : []));
      track.className = `track ${strip ? button.parentNode.classList[0] : ""}`;
    }
    light(strip ? marks : []);
    report();
  };

  const choose = (button) => {
    const mark = button.querySelector(".m");
    startTour(button.closest(".panel"), mark.textContent, chainOf(mark), button);
  };

  const goTo = (index, scroll = true) => {
    tour.marks[tour.index]?.classList.remove("here");
    tour.index = (index + tour.marks.length) % tour.marks.length;
    const mark = tour.marks[tour.index];
    if (!mark) return;
    mark.classList.add("here");
    report();
    if (!scroll) return;
    tour.controls.querySelector(".fold")?.setAttribute("aria-expanded", "false");
    mark.focus({ preventScroll: true });
    // Parts take their true height as they come into view, which moves the mark; so it is centred twice.
    const centre = () => mark.classList.contains("here") && mark.scrollIntoView({ block: "center" });
    centre();
    requestAnimationFrame(() => requestAnimationFrame(centre));
  };

  const filterErrors = (filter) => {
    const kind = filter.querySelector(":checked").value;
    const marks = [];
    for (const pair of all(document, ".polyco .pair")) {
      const errors = all(pair, ".error");
      errors.forEach((error) => (error.hidden = Boolean(kind) && error.textContent !== kind));
      const shown = errors.filter((error) => !error.hidden);
      pair.closest("section").hidden = Boolean(kind) && !shown.length;
      // An error that is marked on both sides is visited once, in the key.
      const once = shown.filter((error) => error.textContent === "spurious" || pair.firstChild.contains(error));
      marks.push(...once.map((error) => error.parentNode));
    }
    startTour(filter, kind || "all errors", marks);
  };

  const step = (controls, by) => {
    if (tour.controls !== controls) {
      if (controls.matches(".filter")) filterErrors(controls);
      else choose(controls.querySelector(".person"));
    }
    goTo(tour.index < 0 && by < 0 ? -1 : tour.index + by);
  };

  const search = (input) => {
    const panel = input.closest(".panel");
    const words = plain(input.value).split(/\s+/).filter(Boolean);
    const rows = all(panel, ".people li");
    for (const row of rows) {
      row.plainNames ??= plain(row.dataset.names);
      row.hidden = !words.every((word) => row.plainNames.includes(word));
    }
    panel.querySelector(".people").classList.toggle("searched", words.length > 0);
    panel.querySelector(".nobody").hidden = rows.some((row) => !row.hidden);
    panel.querySelector(".fold").setAttribute("aria-expanded", "true");
  };

  const pickInText = (mark) => {
    const row = mark.closest(".book")?.querySelector(`.people .m[data-n="${CSS.escape(mark.dataset.n)}"]`);
    if (!row) return;
    choose(row.closest(".person"));
    goTo(tour.marks.indexOf(mark), false);
  };

  const actions = {
    ".person": (button) => (choose(button), goTo(0)),
    ".doubts": (button) => {
      startTour(button.closest(".panel"), "doubtful", all(button.closest(".book"), ".doubt"), button);
      goTo(0);
    },
    "[data-step]": (button) => step(button.closest(".panel, .filter"), Number(button.dataset.step)),
    ".more": (button) => {
      button.parentNode.querySelector(".people").classList.add("whole");
      button.parentNode.querySelector(".minor .person").focus();
    },
    ".fold": (button) => button.setAttribute("aria-expanded", button.getAttribute("aria-expanded") === "false"),
    ".track": (track, event) => {
      if (!tour.controls.contains(track)) return;
      const box = track.getBoundingClientRect();
      const offset = ((event.clientX - box.left) / box.width) * track.closest(".book").dataset.length;
      const distances = tour.marks.map((mark) => Math.abs(mark.dataset.at - offset));
      goTo(distances.reduce((best, distance, index) => (distance < distances[best] ? index : best), 0));
    },
    ".text .m": pickInText,
  };

  const onKey = (event) => {
    const { target, key } = event;
    // In a notebook, keys pressed elsewhere are the notebook's.
    const isOurs = target.closest(".polyco") || (target === document.body && document.querySelector("body > .polyco"));
    if (!isOurs || event.ctrlKey || event.metaKey || event.altKey) return;
    const own = target.closest(".book")?.querySelector("aside");
    const controls = own ?? tour.controls ?? document.querySelector(".polyco aside, .polyco.filter");
    if (!controls) return;
    const first = controls.querySelector(".people li:not([hidden]) .person");
    if (target.matches('input[type="search"]')) {
      if (key === "Enter") first?.click();
      else if (key === "ArrowDown") first?.focus();
      else return;
    } else if (key === "n" || key === "p") step(controls, key === "n" ? 1 : -1);
    else if (key === "/" && controls.matches("aside")) controls.querySelector("input").focus();
    else if (key === "Enter" && target.matches(".text .m")) pickInText(target);
    else return;
    event.preventDefault();
  };

  document.addEventListener("mouseover", point);
  document.addEventListener("focusin", point);
  document.addEventListener("focusin", ({ target }) => target.matches(".polyco .panel input") && target.select());
  document.addEventListener("keydown", onKey);
  document.addEventListener("click", (event) => {
    for (const [selector, act] of Object.entries(actions)) {
      const element = event.target.closest(`.polyco ${selector}`);
      if (element) return void act(element, event);
    }
  });
  document.addEventListener("input", ({ target }) => {
    if (target.matches(".polyco .panel input")) search(target);
    else if (target.matches(".polyco.filter input")) filterErrors(target.closest(".filter"));
  });
}
