// Keeps the pages about paid work current, by drawing parts of them afresh from the server.
import { byId } from "./dom.js";

const POLL_MILLISECONDS = 4000;
const TYPING_MILLISECONDS = 350;

async function fetchPage(url) {
  const response = await fetch(url, { headers: { "X-Poll": "1" } }).catch(() => null);
  return response?.ok ? new DOMParser().parseFromString(await response.text(), "text/html") : null;
}

// Each drawing has its own CSRF token, which is no change.
const content = (part) => part.innerHTML.replace(/<input[^>]*csrfmiddlewaretoken[^>]*>/g, "");

function redraw(part, page) {
  const fresh = page?.getElementById(part.id);
  if (fresh && content(fresh) !== content(part)) part.replaceChildren(...fresh.childNodes);
}

// Rows must not move under someone who is about to approve one.
const inUse = (part) => part.querySelector(":checked, :focus-visible, form:hover");

async function poll() {
  if (!document.hidden && !document.querySelector("dialog[open]")) {
    const page = await fetchPage(location.href);
    for (const part of document.querySelectorAll("[data-live]")) if (!inUse(part)) redraw(part, page);
  }
  setTimeout(poll, POLL_MILLISECONDS);
}
if (document.querySelector("[data-live]")) setTimeout(poll, POLL_MILLISECONDS / 4);

let typing;
byId("choices")?.addEventListener("input", () => {
  clearTimeout(typing);
  const mine = (typing = setTimeout(async () => {
    const query = `?${new URLSearchParams(new FormData(byId("choices")))}`;
    const page = await fetchPage(query);
    if (!page || mine !== typing) return;
    history.replaceState(null, "", query);
    for (const id of ["cost", "pipeline"]) redraw(byId(id), page);
    for (const input of page.querySelectorAll("#choices [placeholder]")) byId(input.id).placeholder = input.placeholder;
  }, TYPING_MILLISECONDS));
});

document.addEventListener("change", ({ target }) => {
  if (!target.matches("[data-ticks-all]")) return;
  for (const box of target.form.querySelectorAll("[name=ticked]")) box.checked = target.checked;
});

document.querySelector("dialog[data-reopen]")?.showModal();
