// Shows what a topic's search would gather, while it is being typed.
document.addEventListener("DOMContentLoaded", () => {
  const search = document.getElementById("id_search");
  const matches = document.getElementById("matches");
  if (!search || !matches) return;
  search.closest(".form-row").append(matches);
  let timer;

  async function preview() {
    const typed = search.value.trim();
    let html = "";
    if (typed) {
      const url = `${matches.dataset.url}?${new URLSearchParams({ search: typed })}`;
      const response = await fetch(url, { redirect: "error" }).catch(() => null);
      html = response?.ok ? await response.text() : "<p>The matches could not be loaded.</p>";
    }
    if (typed !== search.value.trim()) return; // a later answer is on its way
    matches.innerHTML = html;
    matches.hidden = !typed;
  }

  search.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(preview, 300);
  });
  preview();
});
