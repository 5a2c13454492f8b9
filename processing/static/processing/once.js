// Keeps a double click from sending a form twice.

document.addEventListener("submit", (event) => {
  if (event.target.ariaBusy) event.preventDefault();
  event.target.ariaBusy = "true";
  // If the page is still here by then, the request was stopped or is very slow.
  setTimeout(() => (event.target.ariaBusy = null), 30_000);
});

addEventListener("pageshow", () => {
  for (const form of document.forms) form.ariaBusy = null;
});
