
// A served page asks for itself again, and takes over what differs. The server made that markup.

// A tab's own copy comes first, so that typing in another tab does not replace it. The shared one
// outlasts the tab. A browser may refuse to store anything, and the page must still work.
const stored = {
  name: (key) => `workbench ${main.dataset.person} ${key}`,
  read(key) {
    try {
      return JSON.parse(sessionStorage.getItem(this.name(key)) ?? localStorage.getItem(this.name(key)));
    } catch {
      return null;
    }
  },
  write(key, value) {
    try {
      for (const storage of [sessionStorage, localStorage]) {
        if (value === null) storage.removeItem(this.name(key));
        else storage.setItem(this.name(key), JSON.stringify(value));
      }
    } catch {
      // It then lasts as long as the page.
    }
  },
};
kept.theme = stored.read("theme") ?? kept.theme;
showTheme();
byId("theme").addEventListener("click", () => stored.write("theme", kept.theme));

const SET_BY_READER = new Set(["open", "aria-pressed"]);
const keyOf = (node) => node.id || node.dataset?.lazy || "";
function morph(old, fresh) {
  if (old.isEqualNode(fresh) || old.nodeName === "FORM" || old.nodeName === "INPUT") return;
  if (old.nodeType !== Node.ELEMENT_NODE) {
    old.data = fresh.data;
    return;
  }
  for (const name of old.getAttributeNames()) {
    if (!SET_BY_READER.has(name) && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (!SET_BY_READER.has(name) && old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  // What is gone goes first, so that what stays is not moved: that would take the focus from it.
  const wanted = new Set([...fresh.childNodes].map(keyOf));
  const keyed = new Map();
  for (const child of [...old.childNodes].filter(keyOf)) {
    if (wanted.has(keyOf(child))) keyed.set(keyOf(child), child);
    else child.remove();
  }
  let at = old.firstChild;
  const drop = () => {
    const next = at.nextSibling;
    at.remove();
    at = next;
  };
  for (const child of [...fresh.childNodes]) {
    let same = keyed.get(keyOf(child));
    if (same) while (at && !keyOf(at)) drop();
    else if (at && !keyOf(child) && !keyOf(at) && at.nodeName === child.nodeName) same = at;
    if (same && same === at) at = at.nextSibling;
    else old.insertBefore(same ?? child, at);
    if (same) morph(same, child);
  }
  while (at) drop();
}

const MOST_OPEN = 200;
const opened = new Set(kept.opened);
let latest = 0;

/** Fetches the page. With a stamp, the server sends it only if the run has moved on since. */
async function refresh(stamp) {
  const turn = stamp === undefined ? ++latest : latest;
  const address = new URL(location.href);
  const set = (name, value) => address.searchParams.set(name, value);
  set("since", stamp ?? "");
  if (search) {
    set("open", [...opened].slice(-MOST_OPEN).join(" "));
    set("search", search.value.trim());
    set("only", filters.filter(pressed).map((button) => button.dataset.only).join(" "));
  }
  try {
    const response = await fetch(address, { redirect: "error", signal: AbortSignal.timeout(60_000) });
    const text = await response.text();
    byId("offline").hidden = response.ok;
    if (response.status !== 200 || turn !== latest) return;
    if (main.matches(".review")) {
      byId("closed").hidden = false;
      return;
    }
    const page = new DOMParser().parseFromString(text, "text/html");
    localise(page);
    document.title = page.title;
    for (const part of ["header nav", "main"]) {
      if (page.querySelector(part)) morph(document.querySelector(part), page.querySelector(part));
    }
    document.dispatchEvent(new Event("refreshed"));
  } catch {
    byId("offline").hidden = false;
  }
}

async function poll(round) {
  const began = performance.now();
  if (!document.hidden && getSelection().isCollapsed) {
    // The times of a run at work move even when nothing happens, and a fold may have failed to load.
    const behind = ("busy" in main.dataset && round % 5 === 0) || !byId("offline").hidden;
    await refresh(behind ? "" : main.dataset.stamp);
  }
  const pause = Math.max(Number(main.dataset.millis ?? 1000), 3 * (performance.now() - began));
  setTimeout(poll, Math.min(pause, 10_000), round + 1);
}
if ("stamp" in main.dataset) setTimeout(poll, 1000, 1);

document.addEventListener(
  "toggle",
  ({ target: fold }) => {
    if (!fold.dataset.lazy) return;
    opened.delete(fold.dataset.lazy);
    if (fold.open) opened.add(fold.dataset.lazy);
    keep({ opened: [...opened].slice(-MOST_OPEN) });
    if (fold.open && fold.querySelector(":scope > .loading")) refresh();
  },
  true,
);

let typing;
document.addEventListener("filter", () => {
  clearTimeout(typing);
  typing = setTimeout(async () => {
    await refresh();
    for (const fold of all(".phase, .group")) fold.open ||= !fold.querySelector(":scope > .loading");
  }, 200);
});

// A link may lead to a step that the page does not hold yet.
async function fetchAndReveal(hash) {
  if (!search || !/^#step-\d+$/.test(hash) || byId(hash.slice(1))) return;
  opened.add(hash.slice(1));
  search.value = "";
  for (const button of filters) button.ariaPressed = false;
  await refresh();
  reveal(hash);
}
document.addEventListener("click", (event) => fetchAndReveal(event.target.closest("a[href^='#']")?.hash ?? ""));
fetchAndReveal(location.hash);
for (const fold of all("[data-lazy]")) fold.open ||= opened.has(fold.dataset.lazy);

// The search of the list of runs is part of the address, so that going back finds it again.
byId("find")?.addEventListener("input", ({ target }) => {
  history.replaceState(kept, "", target.value ? `?${new URLSearchParams({ find: target.value })}` : "./");
  document.dispatchEvent(new Event("filter"));
});
