// The buttons above a briefing.

const status = document.getElementById("status");

async function load(address) {
  const response = await fetch(address, { redirect: "error" });
  if (!response.ok) throw new Error(response.statusText);
  return response.text();
}

// The Clipboard API needs HTTPS, which a team's own server may lack.
function copy(html) {
  const fill = (event) => {
    event.clipboardData.setData("text/html", html);
    event.clipboardData.setData("text/plain", document.querySelector(".sheet").innerText);
    event.preventDefault();
  };
  document.addEventListener("copy", fill, { once: true });
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  return copied;
}

// Fetched ahead, as some browsers allow copying only during the click itself.
const emailHtml = load(document.getElementById("html").href).catch(() => null);

document.getElementById("print").addEventListener("click", () => print());
document.getElementById("copy").addEventListener("click", async () => {
  const html = await emailHtml;
  status.textContent = html && copy(html) ? "Copied." : "Not copied. Reload, and try again.";
});
// Until now, a click would have been lost.
for (const button of document.querySelectorAll("nav button")) button.disabled = false;
