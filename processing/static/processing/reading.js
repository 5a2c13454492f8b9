// The article page: its keys, and a guard for text that has not been saved.

import { controlFor, onKeys, press } from "./keys.js";

function guard(form) {
  let unsaved = "unsaved" in form.dataset;
  let sent = false;
  form.addEventListener("input", () => {
    unsaved = true;
    sent = false;
  });
  form.addEventListener("submit", (event) => {
    if (sent) event.preventDefault(); // a second press would conflict with the first
    sent = true;
  });
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      form.querySelector("button").click();
    }
  });
  window.addEventListener("pageshow", () => (sent = false));
  window.addEventListener("beforeunload", (event) => {
    if (unsaved && !sent) event.preventDefault();
  });
}

onKeys([..."jkrdcuowl?"], (key) => press(controlFor(key)));
document.querySelectorAll("#analysis-form").forEach(guard);
