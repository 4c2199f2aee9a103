// Follows a study's jobs, and shows the page afresh when one ends, unless that would lose someone's typing.
import { byId, element } from "./dom.js";

const POLL_MILLISECONDS = 700;
const banner = byId("jobs");
const watched = () => [...banner.querySelectorAll("[data-job]")];

// A form that came back with errors holds typing too.
let unsaved = Boolean(document.querySelector(".errorlist, [data-unsaved]"));
document.addEventListener("input", () => (unsaved = true));

// Not location.reload(), which would send a posted form again.
const thisPage = location.pathname + location.search;

async function poll() {
  const shares = await fetch(banner.dataset.url)
    .then((response) => response.json())
    .catch(() => null);
  for (const job of shares ? watched() : []) {
    const share = shares[job.dataset.job];
    if (share) job.querySelector("progress").value = share;
    if (share !== undefined) continue;
    if (!unsaved && !document.querySelector("dialog[open]")) return location.replace(thisPage);
    const title = job.querySelector("label").textContent.replace(/…$/, "");
    job.removeAttribute("data-job");
    job.replaceChildren(`${title} has ended. When you have saved, `, element("a", { href: thisPage }, "see the outcome"), ".");
  }
  if (watched().length) setTimeout(poll, POLL_MILLISECONDS);
}

if (watched().length) setTimeout(poll, POLL_MILLISECONDS / 2);
