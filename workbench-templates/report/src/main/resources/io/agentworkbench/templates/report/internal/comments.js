
// Comments on the lines of a diff or a document. They are part of the reply's draft.
if (byId("comments")) {
  const form = byId("comments").closest("form");
  const LINES = ".lines > [data-old], .lines > [data-new], .text > p:not(:empty), .document :is(p, li:not(:has(p)), tr, pre, h3, h4, h5, h6)";
  const comments = () => (drafts.get(form).comments ??= {});
  const boxes = new Map();
  const make = (name, properties, ...children) => {
    const element = Object.assign(document.createElement(name), properties);
    element.append(...children);
    return element;
  };
  const ownText = (line) =>
    [...line.childNodes].filter((node) => !node.matches?.(".comment, ul, ol")).map((node) => node.textContent).join("");

  function describe(line) {
    const holder = line.closest("[data-place]");
    const { old, new: now } = line.dataset;
    const where = holder.dataset.place + (now ? `:${now}` : old ? `, removed line ${old}` : "");
    const text = holder.matches(".patch") ? ownText(line).slice(1) : ownText(line).replace(/\s+/g, " ");
    return { where, quote: text.trim().slice(0, 300).toWellFormed(), place: holder.dataset.place };
  }
  const keyFor = ({ where, quote }) => `${where}\n${quote}`;

  function changed() {
    saveDraft(form, {});
    list();
  }
  function remove(key) {
    delete comments()[key];
    boxes.get(key)?.remove();
    boxes.delete(key);
    changed();
  }
  function box(line) {
    const about = describe(line);
    const key = keyFor(about);
    if (!boxes.has(key)) {
      const text = make("textarea", { rows: 1, value: comments()[key]?.text ?? "", placeholder: "What should change here?", ariaLabel: `Comment on ${about.where}` });
      const leave = () => {
        if (!text.value.trim()) remove(key);
        point(line).focus({ preventScroll: true });
      };
      text.addEventListener("input", () => {
        if (text.value.trim()) comments()[key] = { ...about, text: text.value };
        else delete comments()[key];
        changed();
      });
      text.addEventListener("keydown", (event) => {
        if (event.key === "Escape" || (event.key === "Enter" && (event.ctrlKey || event.metaKey))) leave();
      });
      const discard = make("button", { type: "button", onclick: () => ((text.value = ""), leave()) }, "Remove");
      boxes.set(key, make("div", { className: "comment" }, text, discard));
      if (line.matches("li")) line.append(boxes.get(key));
      else (line.closest("table") ?? line).after(boxes.get(key));
    }
    return boxes.get(key).firstChild;
  }

  /** All that will be sent, also a comment whose line has since gone. */
  function list() {
    const entries = Object.entries(comments());
    byId("comments").replaceChildren(
      ...entries.map(([key, { where, quote, text }]) =>
        make(
          "li",
          {},
          make("code", {}, `${where} · ${quote}`),
          make("span", { className: "prose" }, text),
          make("button", { type: "button", ariaLabel: `Remove the comment on ${where}`, onclick: () => remove(key) }, "Remove"),
        ),
      ),
    );
    const count = `${entries.length} comment${entries.length === 1 ? "" : "s"}`;
    const [approve, sendBack] = ["approve", "changes"].map((choice) => form.querySelector(`button[value='${choice}']`));
    approve.textContent = entries.length ? "Approve anyway" : "Approve";
    approve.classList.toggle("primary", !entries.length);
    sendBack.classList.toggle("primary", entries.length > 0);
    byId("to-reply").textContent = entries.length ? `Reply with ${count}` : "Reply";
  }

  // Each diff or document is one stop for the Tab key, and the arrow keys move within it.
  function point(line) {
    const holder = line.closest("[data-place]");
    holder.querySelector(".cursor")?.classList.remove("cursor");
    line.classList.add("cursor");
    return holder;
  }
  for (const holder of all("[data-place]").filter((it) => it.querySelector(LINES))) {
    Object.assign(holder, { tabIndex: 0, role: "group", ariaLabel: `${holder.dataset.place}: the arrow keys choose a line, and Enter comments on it` });
    holder.addEventListener("focus", () => holder.querySelector(".cursor") ?? point(holder.querySelector(LINES)));
    holder.addEventListener("keydown", (event) => {
      if (event.target !== holder) return;
      const lines = all(LINES, holder);
      const at = lines.indexOf(holder.querySelector(".cursor"));
      const line = lines[{ ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: lines.length - 1, Enter: at }[event.key]];
      if (!line) return;
      event.preventDefault();
      point(line);
      line.scrollIntoView({ block: "nearest" });
      if (event.key === "Enter") box(line).focus();
    });
    holder.addEventListener("click", ({ target }) => {
      const line = target.closest(LINES);
      if (!line || target.closest(".comment, a") || !getSelection().isCollapsed) return;
      for (const [key, it] of boxes) if (!it.firstChild.value.trim()) remove(key);
      point(line);
      box(line).focus();
    });
    if (Object.values(comments()).some(({ place }) => place === holder.dataset.place)) {
      for (const line of all(LINES, holder)) if (keyFor(describe(line)) in comments()) box(line);
    }
  }
  list();
  new IntersectionObserver((seen) => (byId("to-reply").hidden = seen.at(-1).isIntersecting)).observe(form);
  document.addEventListener("click", ({ target }) => target.closest("figure")?.classList.toggle("whole"));
}
