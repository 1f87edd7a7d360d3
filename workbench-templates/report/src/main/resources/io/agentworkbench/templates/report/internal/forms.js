
// Forms are sent as JSON, which no other site can do. What is typed is stored until it has arrived.
const fieldsOf = (form) => [...form.elements].filter((field) => field.name);
const isChoice = (field) => field.type === "checkbox" || field.type === "radio";
const valuesOf = (fields) =>
  Object.fromEntries(fields.filter((it) => !isChoice(it) || it.checked).map((it) => [it.name, it.value]));
const typedFields = (form) => fieldsOf(form).filter((field) => field.type !== "hidden");
const drafts = new WeakMap();

function saveDraft(form, parts) {
  stored.write(form.dataset.draft, Object.assign(drafts.get(form), parts));
}
function loadDrafts() {
  for (const form of all("form").filter((it) => !drafts.has(it))) {
    const draft = stored.read(form.dataset.draft) ?? {};
    drafts.set(form, draft);
    for (const field of draft.fields ? typedFields(form) : []) {
      const value = draft.fields[field.name];
      if (isChoice(field)) field.checked = value === field.value;
      else field.value = value ?? "";
      if (value && field.closest("form details")) field.closest("details").open = true;
    }
  }
}
loadDrafts();
document.addEventListener("refreshed", loadDrafts);
document.addEventListener("input", ({ target: { form } }) => {
  if (form) saveDraft(form, { fields: valuesOf(typedFields(form)) });
});

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const { target: form, submitter } = event;
  if (form.ariaBusy === "true" || (form.dataset.confirm && !confirm(form.dataset.confirm))) return;
  const draft = drafts.get(form);
  // The same again if the answer is lost, even after a reload, so that the server acts once.
  const once = draft.once ?? `${Date.now()}-${crypto.getRandomValues(new Uint32Array(2)).join("")}`;
  if (typedFields(form).length > 0) saveDraft(form, { once });
  const problem = form.querySelector(".problem");
  problem.textContent = "";
  form.ariaBusy = true;
  const sent = JSON.stringify(draft);
  try {
    const response = await fetch(form.getAttribute("action"), {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      referrerPolicy: "strict-origin",
      redirect: "error",
      body: JSON.stringify({
        once,
        choice: submitter?.value ?? "",
        fields: valuesOf(fieldsOf(form)),
        comments: Object.values(draft.comments ?? {}),
      }),
    });
    const answer = await response.json().catch(() => ({}));
    if (answer.next === undefined) {
      problem.textContent = answer.problem ?? `The server refused that, with status ${response.status}.`;
    } else {
      if (JSON.stringify(draft) === sent) {
        drafts.set(form, {});
        stored.write(form.dataset.draft, null);
        form.reset();
      } else {
        // More has been typed while this was on its way.
        saveDraft(form, { once: undefined });
      }
      // It stays busy while the next page loads.
      if (answer.next) return location.assign(answer.next);
      await refresh();
    }
  } catch {
    problem.textContent = "The server did not answer. Try again: it will not be done twice.";
  }
  form.ariaBusy = null;
});
addEventListener("pageshow", (event) => event.persisted && location.reload());

// Ctrl-Enter presses the first button, but never one that approves.
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && event.target.form) {
    event.target.form.querySelector("button[type='submit']:not([value='approve'])")?.click();
  }
});
