"use strict";

const FIRST_WAIT_MS = 1000;
const LONGEST_WAIT_MS = 10000;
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

function setUpForm(testButton) {
  const fields = testButton.form.elements;
  testButton.addEventListener("click", () => runTest(testButton));
  testButton.form.addEventListener("click", ({ target }) => {
    if (!target.dataset.links) return;
    fields.links.value = target.dataset.links;
    runTest(testButton);
  });
  fields.source_type.addEventListener("change", ({ target }) => {
    if (target.value === "arxiv" && fields.interval_minutes.value === MINUTES_AN_HOUR) {
      fields.interval_minutes.value = MINUTES_A_DAY; // its results change once a day
    }
  });
  for (const section of testButton.form.querySelectorAll("fieldset details")) {
    const inputs = section.querySelectorAll("input[type=text], textarea");
    section.open ||= [...inputs].some((input) => input.value);
  }
}

function showWaiting(form) {
  const button = form.querySelector("button");
  if (!button) return;
  const label = button.textContent;
  const show = (waiting) => {
    button.textContent = waiting ? form.dataset.slow : label;
    button.disabled = waiting;
  };
  form.addEventListener("submit", () => show(true));
  window.addEventListener("pageshow", () => show(false)); // after the Back button
}

followProgress();
document.querySelectorAll("#test").forEach(setUpForm);
document.querySelectorAll("form[data-slow]").forEach(showWaiting);
