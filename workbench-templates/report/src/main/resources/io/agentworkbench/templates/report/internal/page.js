"use strict";
// Conveniences only. Nothing here turns text into markup.
const root = document.documentElement;
const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const pressed = (button) => button.ariaPressed === "true";
const main = document.querySelector("main");
const served = "person" in main.dataset;
root.classList.add("script");

// What the reader has chosen, kept in the history entry so that it outlasts a reload.
const kept = history.state ?? {};
function keep(choices) {
  Object.assign(kept, choices);
  history.replaceState(kept, "");
}

const localTime = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });
function localise(within) {
  for (const time of all("time", within)) {
    time.title = time.textContent;
    time.textContent = localTime.format(new Date(time.dateTime));
  }
}
localise(document);

// Theme: the system's, until the reader picks one.
const systemDark = matchMedia("(prefers-color-scheme: dark)");
function showTheme() {
  if (kept.theme) root.dataset.theme = kept.theme;
  byId("theme").ariaPressed = kept.theme ? kept.theme === "dark" : systemDark.matches;
}
systemDark.addEventListener("change", showTheme);
byId("theme").addEventListener("click", (event) => {
  keep({ theme: pressed(event.target) ? "light" : "dark" });
  showTheme();
});
showTheme();

// A long text stands in the page once, and is copied to where else it belongs when that opens.
function fill(within) {
  for (const copy of all("[data-same]", within)) {
    if ((copy.closest("details") ?? document) === within) {
      copy.replaceChildren(...byId(copy.dataset.same).cloneNode(true).childNodes);
    }
  }
}
document.addEventListener("toggle", (event) => event.target.open && fill(event.target), true);
fill(document);

for (const button of all("[data-copy]")) {
  button.addEventListener("click", async () => {
    const command = button.previousElementSibling;
    getSelection().selectAllChildren(command);
    try {
      await navigator.clipboard.writeText(command.textContent);
      button.textContent = "Copied";
    } catch {
      button.textContent = "Selected";
    }
  });
}

// Search and filters
const MOST_UNFOLDED = 300;
const search = byId("search");
const filters = all("[data-only]");
const steps = all(".step");
const groups = all(".phase, .group").map((node) => ({ node, open: node.open, steps: all(".step", node) }));
const texts = new Map();
function textOf(node) {
  if (!texts.has(node)) texts.set(node, node.textContent.toLowerCase());
  return texts.get(node);
}
function filter() {
  // A served page does not hold every step, so its server searches.
  if (served) return document.dispatchEvent(new Event("filter"));
  const query = search.value.trim().toLowerCase();
  const marks = filters.filter(pressed).map((button) => button.dataset.only);
  const originals = new Map();
  const inOriginal = ({ dataset: { same } }) => {
    if (!originals.has(same)) originals.set(same, textOf(byId(same)).includes(query));
    return originals.get(same);
  };
  const mentions = (step) => textOf(step).includes(query) || all("[data-same]", step).some(inOriginal);
  for (const step of steps) {
    step.hidden = !marks.every((mark) => mark in step.dataset) || (query !== "" && !mentions(step));
  }
  const active = query !== "" || marks.length > 0;
  const count = steps.filter((step) => !step.hidden).length;
  for (const group of groups) {
    group.node.hidden = group.steps.every((step) => step.hidden);
    group.node.open = (active && count <= MOST_UNFOLDED) || group.open;
  }
  byId("matches").value = active ? `${count.toLocaleString("en")} of ${steps.length.toLocaleString("en")} steps` : "";
}
function setFilter(query, marks) {
  search.value = query;
  for (const button of filters) button.ariaPressed = marks.includes(button.dataset.only);
  filter();
}
search?.addEventListener("input", filter);
for (const button of filters) {
  button.addEventListener("click", () => {
    button.ariaPressed = !pressed(button);
    filter();
  });
}

// A link opens what it leads to, and whatever that is folded into.
function reveal(hash) {
  const target = byId(hash.slice(1));
  if (!target) return;
  if (target.closest("[hidden]")) setFilter("", []);
  for (let fold = target.closest("details"); fold; fold = fold.parentElement.closest("details")) {
    fold.open = true;
  }
  target.scrollIntoView();
  target.querySelector(":scope > summary")?.focus({ preventScroll: true });
}
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (link) reveal(link.hash);
});
addEventListener("hashchange", () => {
  keep({});
  reveal(location.hash);
});

// The arrow keys walk the timeline as they do a tree.
function visibleRows(within) {
  return [...within.children]
    .filter((node) => node.matches("details:not([hidden])"))
    .flatMap((node) => [node.firstElementChild, ...(node.open ? visibleRows(node) : [])]);
}
function walk(row, key) {
  const rows = visibleRows(row.closest(".rows"));
  const fold = row.parentElement;
  const next = rows[rows.indexOf(row) + 1];
  switch (key) {
    case "ArrowDown": return next ?? row;
    case "ArrowUp": return rows[rows.indexOf(row) - 1] ?? search;
    case "Home": return rows[0];
    case "End": return rows.at(-1);
    case "ArrowRight":
      if (fold.open) return fold.contains(next ?? null) ? next : row;
      fold.open = true;
      return row;
    case "ArrowLeft":
      if (!fold.open) return fold.parentElement.closest("details")?.firstElementChild ?? row;
      fold.open = false;
      return row;
  }
}
document.addEventListener("keydown", (event) => {
  if (!search || event.ctrlKey || event.metaKey || event.altKey) return;
  let target;
  if (event.target === search) {
    if (event.key === "ArrowDown") target = visibleRows(document.querySelector(".rows"))[0];
  } else if (event.key === "/" && !event.target.matches("input, textarea")) {
    target = search;
  } else if (event.target.matches("summary.row")) {
    target = walk(event.target, event.key);
  }
  if (target) {
    event.preventDefault();
    target.focus();
  }
});

// A live page reloads itself. Folds are found again by name, as the run adds more around them.
function namedFolds() {
  const names = new Map();
  const seen = new Map();
  for (const fold of all("details")) {
    const summary = fold.firstElementChild;
    const outer = names.get(fold.parentElement.closest("details")) ?? fold.closest("section").id;
    const name = fold.id || `${outer}/${(summary.querySelector("b") ?? summary).textContent}`;
    seen.set(name, (seen.get(name) ?? 0) + 1);
    names.set(fold, `${name}/${seen.get(name)}`);
  }
  return names;
}
function reload() {
  const folds = [...namedFolds()];
  const unlessClosedStep = ([fold]) => fold.open || !fold.closest(".step");
  keep({
    place: {
      open: Object.fromEntries(folds.filter(unlessClosedStep).map(([fold, name]) => [name, fold.open])),
      focus: folds.find(([fold]) => fold.firstElementChild === document.activeElement)?.[1],
      focusId: document.activeElement.id,
      query: search?.value ?? "",
      marks: filters.filter(pressed).map((button) => button.dataset.only),
      top: scrollY,
    },
  });
  location.reload();
}
function restore({ open, focus, focusId, query, marks, top }) {
  if (search) setFilter(query, marks);
  byId(focusId)?.focus({ preventScroll: true });
  for (const [fold, name] of namedFolds()) {
    fold.open = open[name] ?? fold.open;
    if (name === focus) fold.firstElementChild.focus({ preventScroll: true });
  }
  scrollTo(0, top);
}
const follow = byId("follow");
if (follow) {
  // Not while the reader types, scrolls or has text selected.
  let busy = false;
  for (const type of ["keydown", "pointerdown", "wheel", "touchmove"]) {
    addEventListener(type, () => (busy = true), { passive: true });
  }
  follow.addEventListener("click", () => (follow.ariaPressed = !pressed(follow)));
  setInterval(() => {
    if (pressed(follow) && !busy && getSelection().type !== "Range") reload();
    busy = false;
  }, Number(follow.dataset.millis));
}
if (kept.place) {
  restore(kept.place);
  keep({ place: undefined });
} else {
  reveal(location.hash);
}
