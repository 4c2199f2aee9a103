// Small helps for the manager's pages, each asked for by a data attribute.
import { byId } from "./dom.js";

// On a phone the tabs scroll, and the open one must be in sight.
const tab = document.querySelector(".tabs [aria-current]");
if (tab) tab.parentElement.scrollLeft = tab.offsetLeft - (innerWidth - tab.offsetWidth) / 2;

async function copy(button) {
  byId(button.dataset.copy).select();
  // The clipboard API exists only on HTTPS and on the machine itself, not on a local network.
  if (navigator.clipboard) await navigator.clipboard.writeText(byId(button.dataset.copy).value);
  else document.execCommand("copy");
  button.textContent = gettext("Copied");
  setTimeout(() => (button.textContent = gettext("Copy")), 2000);
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button?.dataset.copy) copy(button);
  if (button?.dataset.opens) byId(button.dataset.opens).showModal();
});

document.addEventListener("input", ({ target }) => {
  if (!target.dataset.mostBytes) return;
  const tooLarge = (target.files?.[0] ?? new Blob([target.value])).size > Number(target.dataset.mostBytes);
  target.setCustomValidity(tooLarge ? target.dataset.tooLarge : "");
  if (tooLarge) target.reportValidity();
});

// What is confirmed must be what was shown, so changed options have to be read first.
byId("read-options")?.addEventListener("input", () => {
  for (const button of document.querySelectorAll("[data-confirms]")) button.disabled = true;
  byId("read-again").classList.add("primary");
});

// The browser asks before a link leaves such a form with typing that is not saved.
const guarded = document.querySelector("form[data-guards-typing]");
let typed = Boolean(guarded?.querySelector(".errorlist"));
guarded?.addEventListener("input", () => (typed = true));
if (guarded) addEventListener("beforeunload", (event) => typed && event.preventDefault());

document.addEventListener("submit", ({ target, submitter }) => {
  if (submitter?.formMethod !== "dialog") typed = false;
  target.querySelector("[data-busy]")?.removeAttribute("hidden");
});
addEventListener("pageshow", () => {
  for (const note of document.querySelectorAll("[data-busy]")) note.hidden = true;
});
