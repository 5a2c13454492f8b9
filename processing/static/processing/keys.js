// A key presses the control that names it in data-key, so a mouse can do all that keys can.

const SETTING = "gleanery.keys";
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
