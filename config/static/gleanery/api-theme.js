// Swagger UI has a dark theme of its own. It follows the choice that was made in the admin.

const theme = localStorage.getItem("theme") ?? "auto";
const isDark = theme === "auto" ? matchMedia("(prefers-color-scheme: dark)").matches : theme === "dark";
document.documentElement.classList.toggle("dark-mode", isDark);
