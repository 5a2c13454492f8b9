// The analysis form, whose text must not be left behind unawares.

let unsaved = false;

export function mayLeaveBy(control) {
  if (unsaved && !control.closest("#analysis-form")) {
    return confirm("What you wrote is not saved. Leave it behind?");
  }
  return true;
}

export function setUp() {
  const form = document.getElementById("analysis-form");
  unsaved = Boolean(form && "unsaved" in form.dataset);
  form?.addEventListener("input", () => (unsaved = true));
  form?.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      form.querySelector("button").click();
    }
  });
  document.querySelector("#screen h1[tabindex]")?.focus({ preventScroll: true });
}

export function saved() {
  unsaved = false;
}

addEventListener("beforeunload", (event) => {
  if (unsaved) event.preventDefault();
});
