"use strict";

const FIRST_WAIT_MS = 1000;
const LONGEST_WAIT_MS = 10000;
const TYPED = "input:is([type=text], [type=number]), textarea";
const MINUTES_AN_HOUR = "60";
const MINUTES_A_DAY = "1440";

// While something is being collected, the parts of the page that say so keep up to date.
async function followProgress() {
  for (let wait = FIRST_WAIT_MS; document.querySelector("[data-busy]"); wait *= 1.2) {
    await new Promise((resolve) => setTimeout(resolve, Math.min(wait, LONGEST_WAIT_MS)));
    if (document.hidden) continue;
    const response = await fetch(location.href).catch(() => null);
    if (!response?.ok) continue;
    if (response.redirected) return; // logged out, or the source is gone
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    for (const part of document.querySelectorAll("[data-live]")) {
      const newer = fresh.getElementById(part.id);
      if (!newer) part.querySelector("[data-busy]")?.remove(); // it has moved to another page
      else if (newer.textContent !== part.textContent) part.replaceWith(newer);
    }
  }
}

// The form stays as it is, so a secret typed into it need not come back from the server.
async function runTest(button) {
  const results = document.getElementById("trial-results");
  const say = (text, className) => {
    const line = Object.assign(document.createElement("p"), { textContent: text, className });
    results.replaceChildren(line);
  };
  button.disabled = true;
  say("Reading the source and three of its articles…", "progress working");
  try {
    const body = new FormData(button.form);
    const response = await fetch(button.dataset.url, { method: "POST", body });
    if (!response.ok || response.redirected) throw new Error();
    results.innerHTML = await response.text();
  } catch {
    say("The test could not be run. Check that you are still logged in.", "errornote");
  } finally {
    button.disabled = false;
  }
}

function hideUnsuitedFields(form) {
  const byType = JSON.parse(document.getElementById("unsuited-fields").textContent);
  const unsuited = byType[form.elements.source_type.value] ?? [];
  for (const row of form.querySelectorAll(".form-row")) {
    row.classList.toggle("unsuited", unsuited.some((name) => row.matches(`.field-${name}`)));
  }
}

function hasUnsavedChanges(form) {
  const isChanged = (field) =>
    field.options
      ? [...field.options].some((option) => option.selected !== option.defaultSelected)
      : field.checked !== field.defaultChecked || (field.matches(TYPED) && field.value !== field.defaultValue);
  return Boolean(form.querySelector(".errornote:not(#trial-results *)")) || [...form.elements].some(isChanged);
}

// "Collect now" and its neighbours must act on what the editor sees, so they save it first.
function saveBeforePressing(form) {
  const noteChanges = () => document.body.classList.toggle("has-unsaved", hasUnsavedChanges(form));
  form.addEventListener("input", noteChanges);
  noteChanges();
  document.addEventListener("submit", (event) => {
    const button = event.submitter;
    if (!button?.dataset.press || !hasUnsavedChanges(form)) return;
    event.preventDefault();
    const values = { _press: button.dataset.press, [button.name]: button.value };
    const inputs = Object.entries(values).map(([name, value]) =>
      Object.assign(document.createElement("input"), { type: "hidden", name, value }),
    );
    form.append(...inputs);
    form.requestSubmit();
    inputs.forEach((input) => input.remove());
  });
}

function setUpForm(testButton) {
  const form = testButton.form;
  testButton.addEventListener("click", () => runTest(testButton));
  form.addEventListener("click", ({ target }) => {
    const field = form.elements[target.dataset.field];
    if (!field) return;
    Object.assign(field, field.type === "checkbox" ? { checked: true } : { value: target.value });
    field.dispatchEvent(new Event("input", { bubbles: true }));
    runTest(testButton);
  });
  form.elements.source_type.addEventListener("change", ({ target }) => {
    const interval = form.elements.interval_minutes;
    if (target.value === "arxiv" && interval.value === MINUTES_AN_HOUR) {
      interval.value = MINUTES_A_DAY; // its results change once a day
    }
    hideUnsuitedFields(form);
  });
  for (const section of form.querySelectorAll("fieldset details")) {
    section.open ||= [...section.querySelectorAll(TYPED)].some((input) => input.value);
  }
  window.addEventListener("pageshow", () => hideUnsuitedFields(form)); // Back restores the type late
  hideUnsuitedFields(form);
  saveBeforePressing(form);
  testButton.disabled = false; // until now, a click would have been lost
}

// A slow form says that it is working, and ignores a second click.
function showWaiting(form) {
  form.addEventListener("submit", (event) => {
    const button = event.submitter;
    if (!button || "quick" in button.dataset) return;
    if (button.ariaDisabled) return event.preventDefault();
    const label = button.textContent;
    Object.assign(button, { textContent: form.dataset.slow, ariaDisabled: "true" });
    const restore = () => Object.assign(button, { textContent: label, ariaDisabled: null });
    window.addEventListener("pagehide", restore, { once: true }); // for the Back button
  });
}

history.replaceState(null, ""); // so Back and Reload show the page afresh, and post nothing again
followProgress();
document.querySelectorAll("#test").forEach(setUpForm);
document.querySelectorAll("form[data-slow]").forEach(showWaiting);
