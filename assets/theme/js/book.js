// Brings to life whatever this page holds. Each part is fetched only by pages that have it.

const here = document.querySelector("script[data-pyodide]");
const runtime = new URL(here.dataset.pyodide.replace(/\/?$/, "/"), location.href).href;

for (const form of document.querySelectorAll("form.book-control")) {
  import("./control.js").then(({ mount }) => mount(form));
}
for (const form of document.querySelectorAll("form.book-playground")) {
  import("./playground.js").then(({ mount }) => mount(form, runtime));
}

// The theme searches on key-up, which neither pasting nor a Chinese input method need cause.
const query = document.querySelector(".md-search__input");
query.addEventListener("input", () => query.dispatchEvent(new Event("keyup")));
document.querySelector(".md-search").setAttribute("aria-label", query.placeholder);

// An ID such as eval-05 and a score such as 0.857 (6 of 7) each stay on one line.
const UNBROKEN = /^(\S{1,12}-\S{1,12}|[\d.]+ ?[(（].{1,12})$/;
for (const value of document.querySelectorAll(".asrun-value, .md-typeset td")) {
  if (UNBROKEN.test(value.textContent.trim())) value.classList.add("book-unbroken");
}

// What scrolls sideways must be reachable by keyboard, or its far end cannot be read.
const SCROLLERS = ".md-typeset__scrollwrap, .book-scroll, .asrun-flowchart, pre > code";
const content = document.querySelector(".md-content");
new ResizeObserver(() => {
  for (const box of content.querySelectorAll(SCROLLERS)) {
    if (box.scrollWidth > box.clientWidth) box.tabIndex = 0;
  }
}).observe(content);
