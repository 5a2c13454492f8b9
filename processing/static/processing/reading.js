// The article page. A decision is one request, whose answer is the next article.

import { controlFor, onKeys, press } from "./keys.js";

const REPLACED = [".breadcrumbs", ".reading", ".bar [name=page]"];

let shownPath = location.pathname;
let unsaved = false;
let sent = false;

function show(page, address) {
  history.pushState(null, "", address);
  shownPath = location.pathname;
  document.title = page.title;
  for (const part of REPLACED) document.querySelector(part).replaceWith(page.querySelector(part));
  document.querySelector(".messagelist")?.remove();
  document.getElementById("content").before(...page.querySelectorAll(".messagelist"));
  // This element stays, so that a screen reader announces its new text.
  document.getElementById("last-step").replaceChildren(...page.getElementById("last-step").childNodes);
  document.querySelector(".reading h1").focus({ preventScroll: true });
  scrollTo(0, 0);
  setUpForm();
}

async function save(form, button) {
  const request = { method: "POST", body: new FormData(form, button), headers: { "X-Requested-With": "desk" } };
  const response = await fetch(form.action, request).catch(() => null);
  if (response?.status === 204) return location.assign(response.headers.get("Location"));
  const address = response?.headers.get("Content-Location");
  if (address) return show(new DOMParser().parseFromString(await response.text(), "text/html"), address);
  // It was refused. Sent as a plain form, it brings the page that says why.
  const { name, value } = button;
  form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  form.submit();
}

function setUpForm() {
  const form = document.getElementById("analysis-form");
  unsaved = Boolean(form && "unsaved" in form.dataset);
  sent = false;
  form?.addEventListener("input", () => {
    unsaved = true;
    sent = false;
  });
  form?.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!sent) save(form, event.submitter); // a second press would conflict with the first
    sent = true;
  });
  form?.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      form.querySelector("button").click();
    }
  });
}

onKeys([..."jkrdcuowl?"], (key) => press(controlFor(key)));
setUpForm();
window.addEventListener("pageshow", () => (sent = false));
window.addEventListener("popstate", () => {
  if (location.pathname !== shownPath) location.reload();
});
window.addEventListener("beforeunload", (event) => {
  if (unsaved && !sent) event.preventDefault();
});
