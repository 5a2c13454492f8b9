// Decisions are taken in place: the row stays where it is, and the next one is picked.

import { controlFor, onKeys, press } from "./keys.js";

const TIME_TO_LEAVE = 3000; // ms

const rows = [...document.querySelectorAll(".cards tr")];
const status = document.getElementById("last-step");
let current = null;

// Keys typed faster than the server answers wait their turn.
const waiting = [];
let busy = false;

async function inTurn(job) {
  waiting.push(job);
  if (busy) return;
  busy = true;
  while (waiting.length) await waiting.shift()();
  busy = false;
}

async function leaveFor(address) {
  const target = new URL(address, location);
  const samePage = target.pathname + target.search === location.pathname + location.search;
  if (samePage) {
    history.scrollRestoration = "manual"; // other rows will stand at this position
    history.replaceState(null, "", target);
    location.reload();
  } else location.assign(target);
  // Keys that come now are meant for a page that nobody has seen yet.
  await new Promise((resolve) => setTimeout(resolve, TIME_TO_LEAVE));
  waiting.length = 0;
}

function pick(row, { focus = true, scroll = focus } = {}) {
  current?.classList.remove("current");
  current = row;
  row?.classList.add("current");
  if (focus) row?.querySelector(".title").focus({ preventScroll: true });
  if (scroll) row?.scrollIntoView({ block: "nearest" });
}

function move(step) {
  const row = rows[rows.indexOf(current) + step];
  const page = document.querySelector(`.pager [rel=${step > 0 ? "next" : "prev"}]`);
  if (row) pick(row);
  else if (page) return leaveFor(page.href);
}

function goOnFrom(row, byMouse) {
  const next = rows.slice(rows.indexOf(row) + 1).find((other) => controlFor("d", other));
  if (next || !row.closest(".worklist")) return pick(next ?? row, { scroll: !byMouse });
  // Someone who picks rows with the mouse may still want those above.
  if (byMouse && rows.some((other) => controlFor("d", other))) return pick(row, { scroll: false });
  const nextPage = document.querySelector(".pager [rel=next]");
  return leaveFor(nextPage?.href ?? location.pathname + location.search);
}

// Returns the response if it brought changes, which are then on the page.
async function send(button, address, fields) {
  const body = new URLSearchParams(fields);
  for (const name of ["csrfmiddlewaretoken", "page"]) body.set(name, button.form[name].value);
  try {
    const headers = { "X-Requested-With": "desk" };
    const response = await fetch(address + location.search, { method: "POST", body, headers });
    if (response.status === 204) return leaveFor(response.headers.get("Location"));
    if (response.redirected) return leaveFor(location.href); // to log in again
    if (!response.ok && response.status !== 409) throw new Error(`error ${response.status}`);
    const changes = new DOMParser().parseFromString(await response.text(), "text/html");
    for (const part of changes.body.children) {
      document.getElementById(part.id)?.replaceChildren(...part.childNodes);
    }
    return { conflict: !response.ok, focus: changes.getElementById(status.id).dataset.focus };
  } catch (error) {
    waiting.length = 0;
    const warning = Object.assign(document.createElement("b"), { className: "warning" });
    warning.textContent = `That was not saved (${error.message}). Try again.`;
    status.replaceChildren(warning);
  }
}

async function decide(button, byMouse) {
  const row = button.closest("tr");
  if (!row) return; // a second click, on a button that the first has removed
  const answer = await send(button, button.formAction, { verdict: button.value });
  if (answer?.conflict) {
    waiting.length = 0; // stop, so that the warning is seen
    pick(row);
  } else if (answer) await goOnFrom(row, byMouse);
}

async function undo(button) {
  const shown = rows.map((row) => ["shown", row.id.replace("article-", "")]);
  const answer = await send(button, button.form.action, shown);
  if (answer) pick(document.getElementById(`article-${answer.focus}`));
}

function jobFor(control, byMouse = false) {
  if (control?.name === "verdict") return () => decide(control, byMouse);
  if (control?.id === "undo") return () => undo(control);
}

function act(key) {
  if (key === "j" || key === "k") return move(key === "j" ? 1 : -1);
  const control = controlFor(key, "/?u".includes(key) ? document : current);
  return jobFor(control)?.() ?? press(control);
}

function suggestSources(input) {
  input.addEventListener("input", async () => {
    const term = input.value;
    const response = await fetch(`${input.dataset.names}?${new URLSearchParams({ term })}`);
    if (!response.ok || response.redirected) return;
    const { names } = await response.json();
    if (input.value === term) input.list.replaceChildren(...names.map((name) => new Option(name)));
  });
}

function setUp() {
  onKeys([..."jkrdcuox/?"], (key) => inTurn(() => act(key)));
  document.addEventListener("click", (event) => {
    const job = jobFor(event.target.closest("button"), event.detail > 0);
    if (!job) return;
    event.preventDefault();
    inTurn(job);
  });
  for (const row of rows) {
    row.addEventListener("focusin", () => pick(row, { focus: false }));
    row.addEventListener("click", () => pick(row, { focus: false }));
  }
  suggestSources(document.querySelector("[data-names]"));
  const linked = rows.find((row) => `#${row.id}` === location.hash);
  pick(linked ?? rows[0], { scroll: Boolean(linked) });
}

setUp();
