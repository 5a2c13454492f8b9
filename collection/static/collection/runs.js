// Keeps the counts current while a run on the page is under way.
"use strict";

const REFRESH_MILLISECONDS = 2000;

setInterval(async () => {
  const rows = document.querySelector("#result_list tbody");
  if (document.hidden || !rows?.querySelector(".badge.running")) return;
  const response = await fetch(location.href).catch(() => null);
  if (!response?.ok) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const fresh = page.querySelector("#result_list tbody");
  if (fresh) rows.replaceWith(fresh);
}, REFRESH_MILLISECONDS);
