// A key presses the control that names it in data-key, so a mouse can do all that keys can.

const SETTING = "gleanery.keys";
const LAST_CLICK = "gleanery.click";
const DOUBLE_CLICK = { ms: 500, pixels: 10 };
const TYPING = "textarea, select, input:not([type=checkbox]), [contenteditable]";

export function controlFor(key, within = document) {
  return within?.querySelector(`[data-key~="${CSS.escape(key)}"]`);
}

export function press(control) {
  if (control?.matches(TYPING)) control.focus();
  else control?.click();
}

export function onKeys(keys, handle) {
  const enabled = document.getElementById("keys-on");
  enabled.checked = localStorage.getItem(SETTING) !== "off";
  enabled.addEventListener("change", () => {
    localStorage.setItem(SETTING, enabled.checked ? "on" : "off");
  });

  document.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    if (event.target.matches(TYPING)) {
      if (event.key === "Escape") event.target.blur();
      return;
    }
    const key = event.key.toLowerCase();
    if (!enabled.checked || !keys.includes(key)) return;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (key !== "?" && document.querySelector("#keys:popover-open")) return;
    event.preventDefault();
    // A key that is held down may move, but never decides.
    if (!event.repeat || "jk".includes(key)) handle(key);
  });
}

// By its second half, another article may be under the pointer, or even another page.
function endsDoubleClick({ detail, screenX, screenY }) {
  const [time, x, y] = JSON.parse(sessionStorage.getItem(LAST_CLICK)) ?? [0, 0, 0];
  const near = Math.hypot(screenX - x, screenY - y) < DOUBLE_CLICK.pixels;
  if (detail > 1 || (near && Date.now() - time < DOUBLE_CLICK.ms)) return true;
  sessionStorage.setItem(LAST_CLICK, JSON.stringify([Date.now(), screenX, screenY]));
  return false;
}

export function onClicks(handle) {
  document.addEventListener("click", (event) => {
    const control = event.target.closest(".review button, a[data-scripted], #rest");
    if (!control || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const byMouse = event.detail > 0;
    const ignored = byMouse && !control.matches(".steps a") && endsDoubleClick(event);
    const scripted = control.matches("[data-scripted]");
    if (ignored || scripted) event.preventDefault();
    if (!ignored && scripted) handle(control, byMouse);
  });
}
