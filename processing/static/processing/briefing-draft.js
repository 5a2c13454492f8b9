// Saves a draft as it is written, one change at a time, and says when it could not.

const byId = (id) => document.getElementById(id);
const [draft, items, status] = ["draft", "items", "status"].map(byId);
const TYPING_PAUSE = 600;
const RETRY_PAUSE = 4000;

// `seen` is what the server held when this text was last in step with it.
const texts = ["title", "introduction"].map((field) => {
  const input = byId(field);
  return { field, input, seen: input.defaultValue, saved: input.defaultValue, clash: null };
});
const isUnsaved = (text) => text.input.value !== text.saved;

let queue = Promise.resolve();
let timer;
let isLeaving = false;

class NotSaved extends Error {
  constructor(cause, { link, isTransient = false } = {}) {
    super(cause);
    Object.assign(this, { link, isTransient });
  }
}

function say(words, link) {
  status.replaceChildren(words);
  status.classList.toggle("problem", words.startsWith("Not"));
  if (link) status.append(" ", Object.assign(document.createElement("a"), link, { target: "_blank" }));
}

// Steps run in turn, so that a slow answer cannot overtake a later one.
function inTurn(step) {
  queue = queue.then(step).catch((error) => {
    if (!(error instanceof NotSaved)) return reportError(error);
    say(`Not saved. ${error.message}`, error.link);
    if (error.isTransient && texts.some(isUnsaved)) saveTextsIn(RETRY_PAUSE);
  });
}

async function post(values) {
  // Logging in again changes the token, so it is read from the cookie.
  const token = document.cookie.match(`(?:^|; )${draft.dataset.csrfCookie}=(\\w+)`)?.[1] ?? "";
  const body = new URLSearchParams({ number: draft.dataset.number, ...values });
  const response = await fetch("", { method: "POST", body, headers: { "X-CSRFToken": token } })
    .catch(() => null);
  if (response?.redirected || response?.status === 403) {
    const link = { href: draft.dataset.login, text: "Log in again" };
    throw new NotSaved("Your login has expired.", { link, isTransient: true });
  }
  if (response?.status === 404) throw new NotSaved("This topic has been deleted.");
  const answer = await response?.json().catch(() => null);
  if (!answer) throw new NotSaved("The server did not answer.", { isTransient: true });
  if (answer.error && !(answer.issue && values.action === "issue")) {
    throw new NotSaved(answer.error, { link: answer.issue && { href: answer.issue, text: "Read it" } });
  }
  return { ...answer, isClash: response.status === 409 };
}

function show(answer) {
  for (const text of texts) {
    if (!isUnsaved(text) && answer[text.field] !== text.seen) {
      text.input.value = text.saved = text.seen = answer[text.field];
    }
  }
  if (answer.items !== undefined) {
    const pressed = items.querySelector("button:focus");
    const row = pressed && `[data-story="${pressed.closest("[data-story]").dataset.story}"]`;
    items.innerHTML = answer.items;
    if (row) items.querySelector(`.included ${row} [value="${pressed.value}"]`)?.focus();
  }
  if (texts.some((text) => text.clash)) say("Not saved. Choose which text to keep.");
  else say(texts.some(isUnsaved) ? "Saving…" : "Saved");
}

async function saveTexts() {
  for (const text of texts.filter((text) => isUnsaved(text) && !text.clash)) {
    const typed = text.input.value;
    const answer = await post({ action: "write", field: text.field, text: typed, seen: text.seen });
    if (answer.isClash) offerChoice(text, answer[text.field]);
    else Object.assign(text, { saved: typed, seen: answer[text.field] });
    show(answer);
  }
}

function saveTextsIn(milliseconds) {
  clearTimeout(timer);
  timer = setTimeout(() => inTurn(saveTexts), milliseconds);
}

function offerChoice(text, theirs) {
  text.clash = byId("clash").content.firstElementChild.cloneNode(true);
  text.clash.querySelector("blockquote").textContent = theirs;
  text.clash.addEventListener("click", ({ target }) => {
    if (!target.matches("button")) return;
    const mine = text.input.value;
    const both = [theirs, mine].filter(Boolean).join(text.field === "title" ? " / " : "\n\n");
    text.input.value = { both, mine, theirs }[target.value];
    text.clash.remove();
    Object.assign(text, { clash: null, seen: theirs, saved: null });
    inTurn(saveTexts);
  });
  text.input.after(text.clash);
}

function change(values) {
  say("Saving…");
  inTurn(async () => show(await post(values)));
}

function afterSaving(step) {
  inTurn(async () => {
    await saveTexts();
    if (texts.some((text) => text.clash)) throw new NotSaved("Choose which text to keep.");
    await step();
  });
}

for (const { input } of texts) {
  input.addEventListener("input", () => {
    say("Saving…");
    saveTextsIn(TYPING_PAUSE);
  });
  input.addEventListener("blur", () => inTurn(saveTexts));
}

byId("since")?.addEventListener("change", ({ target }) => {
  if (target.value >= "1970") change({ action: "since", since: target.value }); // not half typed
});

items.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  // After a double click's first half, another item is under the pointer.
  if (!button || event.detail > 1) return;
  const row = button.closest("[data-story]");
  const [action, neighbour] = {
    top: ["before", row.parentElement.firstElementChild],
    up: ["before", row.previousElementSibling],
    down: ["after", row.nextElementSibling],
  }[button.value] ?? [button.value, row];
  if (neighbour) change({ action, story: row.dataset.story, neighbour: neighbour.dataset.story });
});

let dragged = null;

function dropPlace(event) {
  const row = event.target.closest(".included > li");
  if (!row || row === dragged || row.parentElement !== dragged?.parentElement) return null;
  const box = row.getBoundingClientRect();
  return { row, action: event.clientY < box.top + box.height / 2 ? "before" : "after" };
}

function markPlace(place) {
  items.querySelector("[data-drop]")?.removeAttribute("data-drop");
  if (place) place.row.dataset.drop = place.action;
}

items.addEventListener("dragstart", (event) => {
  dragged = event.target.matches?.(".handle") ? event.target.parentElement : null;
  if (dragged) event.dataTransfer.setDragImage(dragged, 12, 20);
});
items.addEventListener("dragover", (event) => {
  const place = dropPlace(event);
  markPlace(place);
  if (place) event.preventDefault();
});
items.addEventListener("dragend", () => markPlace(null));
items.addEventListener("drop", (event) => {
  const { row, action } = dropPlace(event);
  change({ action, story: dragged.dataset.story, neighbour: row.dataset.story });
});

// A link that leaves the page waits for the text to be saved.
draft.addEventListener("click", (event) => {
  const link = event.target.closest("a:not([target])");
  if (!link || !texts.some(isUnsaved) || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  afterSaving(() => location.assign(link.href));
});

const included = () => [...items.querySelectorAll(".included > li")].map((li) => li.dataset.story);

byId("issue").addEventListener("click", () =>
  afterSaving(() => {
    const count = included().length;
    if (!count) return say("Nothing to issue: the draft has no items.");
    byId("count").textContent = count === 1 ? "1 item" : `${count} items`;
    byId("confirm").returnValue = "";
    byId("confirm").showModal();
  }),
);

byId("confirm").addEventListener("close", ({ target }) => {
  if (!target.returnValue) return;
  afterSaving(async () => {
    const answer = await post({ action: "issue", stories: included().join(" ") });
    isLeaving = true;
    location.assign(answer.issue);
  });
});

addEventListener("beforeunload", (event) => {
  if (!isLeaving && texts.some(isUnsaved)) event.preventDefault();
});

// Until now, a click or a new date would have been lost.
items.inert = false;
for (const control of draft.querySelectorAll("#since, #issue")) control.disabled = false;

inTurn(saveTexts); // whatever was typed while this script was loading
