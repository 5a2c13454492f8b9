// Offers known names while one is typed. In a field with data-several, the last of a list.

const LAST_NAME = /[^,;，；、]*$/;

function complete(input) {
  const several = "several" in input.dataset;
  const list = Object.assign(document.createElement("ul"), { id: `${input.id}-completions`, className: "completions", role: "listbox" });
  Object.assign(input, { role: "combobox", autocomplete: "off", ariaAutoComplete: "list" });
  input.setAttribute("aria-controls", list.id);
  input.after(list);
  let active = -1;

  const typed = () => (several ? input.value.match(LAST_NAME)[0] : input.value).trim();

  function highlight(number) {
    active = number;
    [...list.children].forEach((option, other) => (option.ariaSelected = other === number));
    input.setAttribute("aria-activedescendant", list.children[number]?.id ?? "");
  }

  function offer(names) {
    const option = (name, number) => Object.assign(document.createElement("li"), { id: `${list.id}-${number}`, role: "option", textContent: name });
    list.replaceChildren(...names.map(option));
    input.ariaExpanded = names.length > 0;
    highlight(-1);
  }

  function accept(name) {
    const quoted = name.match(LAST_NAME)[0] === name ? name : `"${name.replaceAll('"', '""')}"`;
    input.value = several ? `${input.value.replace(LAST_NAME, "")} ${quoted}, `.trimStart() : name;
    offer([]);
  }

  input.addEventListener("input", async () => {
    const term = typed();
    if (!term) return offer([]);
    const request = fetch(`${input.dataset.completions}?${new URLSearchParams({ term })}`);
    const { names } = await request.then((response) => response.json()).catch(() => ({ names: [] }));
    if (typed() === term && document.activeElement === input) offer(names);
  });
  input.addEventListener("keydown", (event) => {
    const count = list.children.length;
    if (!count || event.isComposing || event.ctrlKey || event.metaKey) return;
    if (event.key === "ArrowDown") highlight((active + 1) % count);
    else if (event.key === "ArrowUp") highlight((active < 1 ? count : active) - 1);
    else if (["Enter", "Tab"].includes(event.key) && active >= 0) accept(list.children[active].textContent);
    else return;
    event.preventDefault();
  });
  input.addEventListener("blur", () => offer([]));
  list.addEventListener("mousedown", (event) => event.preventDefault()); // the field keeps the focus
  list.addEventListener("click", ({ target }) => target !== list && accept(target.textContent));
  offer([]);
}

export function completeFields() {
  document.querySelectorAll("[data-completions]").forEach(complete);
}
