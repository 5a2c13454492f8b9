// The rows' checkboxes, for actions on many articles.

export function setUpSelection() {
  const page = document.getElementById("select-page");
  if (!page) return;
  const boxes = [...document.querySelectorAll("[name=_selected_action]")];
  const whole = document.querySelector("[name=select_across]");
  let last = null;

  function count() {
    const selected = boxes.filter((box) => box.checked).length;
    page.checked = selected === boxes.length;
    page.indeterminate = selected > 0 && !page.checked;
    if (whole && !page.checked) whole.checked = false;
    document.getElementById("selected-count").textContent = whole?.checked ? "All selected" : `${selected} selected`;
  }

  function select(some, checked) {
    for (const box of some) box.checked = checked;
    count();
  }

  page.addEventListener("change", () => select(boxes, page.checked));
  whole?.addEventListener("change", () => select(boxes, true));
  boxes.forEach((box, number) => {
    box.addEventListener("click", ({ shiftKey }) => {
      const from = shiftKey ? (last ?? number) : number;
      select(boxes.slice(Math.min(from, number), Math.max(from, number) + 1), box.checked);
      last = number;
    });
  });
  count();
}
