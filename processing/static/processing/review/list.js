// Decisions are taken in place: the row stays where it is, and the next one is highlighted.

import { controlFor } from "./keys.js";
import { clearStatus, visit } from "./screen.js";
import { setUpSelection } from "./selection.js";
import { dropWaiting } from "./turns.js";

const COMPACT = "gleanery.compact";

let rows = [];
let current = null;

export const currentRow = () => current;
const isOpen = (row) => controlFor("d", row);

function pick(row, { focus = true, scroll = focus } = {}) {
  current?.classList.remove("current");
  current = row;
  if (!row) return;
  row.classList.add("current");
  if (focus) row.querySelector(".title").focus({ preventScroll: true });
  if (scroll) row.scrollIntoView({ block: "nearest" });
  const rest = document.getElementById("rest");
  if (rest) rest.search = new URLSearchParams({ ...Object.fromEntries(new URLSearchParams(rest.search)), at: row.dataset.place });
}

export function move(step) {
  const row = rows[rows.indexOf(current) + step];
  const page = document.querySelector(`.pager [rel=${step > 0 ? "next" : "prev"}]`);
  if (row || !page) return pick(row ?? current);
  clearStatus();
  return visit(page.href, step > 0 ? "" : "#last");
}

export function goOnFrom(row, byMouse) {
  if (isOpen(row)) {
    dropWaiting(); // a model has written about it meanwhile, and that is to be read first
    return pick(row);
  }
  const next = rows.slice(rows.indexOf(row) + 1).find(isOpen);
  if (next) return pick(next, { scroll: !byMouse });
  const whenDone = row.closest(".worklist")?.dataset.whenDone;
  // Someone who picks rows with the mouse may still want those above.
  if (!whenDone || (byMouse && rows.some(isOpen))) return pick(row, { scroll: !byMouse });
  return visit(whenDone);
}

export function passIfDecided() {
  if (current.matches(".worklist :has(.decided)")) return goOnFrom(current, false);
}

// Whether the address names a row that is on this page, and has been brought up to date.
export function showInPlace(address) {
  const row = rows.find(({ id }) => address.endsWith(`#${id}`));
  if (row) pick(row);
  return Boolean(row);
}

function setUpCompact() {
  const box = document.getElementById("compact");
  const compact = localStorage.getItem(COMPACT) === "on";
  document.querySelector(".rows")?.classList.toggle("compact", compact);
  if (!box) return;
  box.checked = compact;
  box.onchange = () => {
    localStorage.setItem(COMPACT, box.checked ? "on" : "off");
    setUpCompact();
    pick(current);
  };
}

function setUpFilters() {
  document.querySelector(".filters")?.addEventListener("formdata", ({ formData }) => {
    for (const [name, value] of [...formData]) if (!value) formData.delete(name);
  });
}

export function setUp() {
  rows = [...document.querySelectorAll(".rows > .row")];
  for (const row of rows) {
    row.addEventListener("focusin", () => pick(row, { focus: false }));
    row.addEventListener("click", () => row.isConnected && pick(row, { focus: false }));
  }
  setUpCompact();
  setUpFilters();
  setUpSelection();
  const linked = location.hash === "#last" ? rows.at(-1) : rows.find(({ id }) => `#${id}` === location.hash);
  pick(linked ?? rows[0], { scroll: Boolean(linked) });
}

function closeMenus(event) {
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (event.key === "Escape" || (event.type === "click" && !event.composedPath().includes(menu))) menu.open = false;
  }
}

document.addEventListener("click", closeMenus);
document.addEventListener("keydown", closeMenus);
