// Talks to the server, and puts its answers on the page. When that fails, the page stays as it is.

import { dropWaiting } from "./turns.js";

const headers = { "X-Requested-With": "review" };
const REPLACED = ["#screen", "#bar-tools", "#menu"];
const TIME_TO_LEAVE = 3000; // ms
const ANSWERS = [200, 409, 410];

const parse = async (response) => new DOMParser().parseFromString(await response.text(), "text/html");
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const path = (address) => address.pathname + address.search;

export function clearStatus() {
  document.getElementById("status").replaceChildren();
}

function warn(text, ...more) {
  dropWaiting();
  const warning = element("b", { className: "warning", textContent: text });
  document.getElementById("status").replaceChildren(warning, " ", ...more);
}

// A ranked list's first page has an address of its own, which brings back the same order.
function remember() {
  history.replaceState({ url: document.getElementById("screen").dataset.url }, "");
}

function show(page, address, { push = true } = {}) {
  const target = new URL(address, location);
  history[push && path(target) !== path(location) ? "pushState" : "replaceState"](null, "", target);
  document.title = page.title;
  for (const part of REPLACED) document.querySelector(part)?.replaceWith(page.querySelector(part));
  document.querySelector(".messagelist")?.remove();
  document.getElementById("content").before(...page.querySelectorAll(".messagelist"));
  remember();
  scrollTo(0, 0);
  document.dispatchEvent(new Event("screenchange"));
}

export async function visit(address, anchor = new URL(address, location).hash, options = {}) {
  let response, page;
  try {
    response = await fetch(address, { headers });
    page = await parse(response);
  } catch {
    return warn("The server could not be reached.");
  }
  if (page.getElementById("screen")) return show(page, response.url + anchor, options);
  location.assign(address); // another kind of page, such as the login
  await new Promise((resolve) => setTimeout(resolve, TIME_TO_LEAVE)); // unless the user stays
  dropWaiting();
}

export function follow(address) {
  const isOurs = address.startsWith(new URL("..", document.querySelector(".bar").action).pathname);
  return isOurs ? visit(address) : location.assign(address);
}

function fieldsOf(button) {
  const fields = new FormData(button.form, button);
  fields.set("step", document.querySelector("[name=step]").value);
  // Logging in again, in another tab, changes the token.
  const token = document.cookie.match(`(?:^|; )${document.querySelector(".review").dataset.csrfCookie}=([^;]+)`);
  if (token) fields.set("csrfmiddlewaretoken", token[1]);
  return fields;
}

// Returns nothing if it was not saved, having said so.
export async function send(button) {
  const address = button.getAttribute("formaction") ?? button.form.getAttribute("action");
  let response, page;
  try {
    response = await fetch(address, { method: "POST", body: fieldsOf(button), headers, redirect: "manual" });
    page = await parse(response);
  } catch {
    return warn("Not saved: the server could not be reached. Try again.");
  }
  if (response.type === "opaqueredirect" || response.status === 403) {
    const cause = response.status === 403 ? "your login has expired, or does not allow this" : "your login has expired";
    const link = element("a", { href: location.href, target: "_blank", textContent: "Log in in a new tab" });
    return warn(`Not saved: ${cause}.`, link, ", then try again here.");
  }
  if (!ANSWERS.includes(response.status)) return warn(`Not saved: the server answered with error ${response.status}. Try again.`);
  // These elements stay, so that a screen reader announces their new text.
  for (const part of page.querySelectorAll("[data-part]")) {
    document.getElementById(part.id)?.replaceChildren(...part.childNodes);
  }
  if (!response.ok && button.id === "undo") dropWaiting();
  const screen = page.getElementById("screen");
  if (screen) show(page, screen.dataset.url || location.href);
  return { location: response.headers.get("Location") };
}

function returnTo(state) {
  if (state?.url && state.url !== document.getElementById("screen").dataset.url) {
    visit(state.url, location.hash, { push: false });
  }
}

addEventListener("popstate", ({ state }) => (state ? returnTo(state) : remember()));
if (performance.getEntriesByType("navigation")[0]?.type === "back_forward") returnTo(history.state);
remember();
