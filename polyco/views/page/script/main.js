// A notebook holds this script once for each result, so each run takes up only the results that are still untouched.

import { all } from "./dom.js";
import { showErrors } from "./errors.js";
import { Reader } from "./reader.js";

const start = () => {
  for (const root of all(document, ".polyco:not([data-ready])")) {
    root.setAttribute("data-ready", "");
    if (root.matches(".reader")) new Reader(root);
    else showErrors(root);
  }
};

if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", start);
else start();
