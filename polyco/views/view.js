if (!window.polycoView) {
  window.polycoView = true;
  const light = (event) => {
    document.querySelectorAll(".polyco .lit").forEach((mark) => mark.classList.remove("lit"));
    const mark = event.target.closest?.(".polyco .m");
    mark?.closest(".chains").querySelectorAll(`.m[data-n="${CSS.escape(mark.dataset.n)}"]`)
      .forEach((other) => other.classList.add("lit"));
  };
  document.addEventListener("mouseover", light);
  document.addEventListener("focusin", light);
}
