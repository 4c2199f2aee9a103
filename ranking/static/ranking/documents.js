// Drops and restores concepts, and sizes the sample, without leaving the page.
const byId = (id) => document.getElementById(id);

// One request at a time, so that the last to be drawn is the last that was asked for.
let queue = Promise.resolve();
const inTurn = (step) => (queue = queue.then(step).catch(() => byId("unsaved")?.removeAttribute("hidden")));

async function freshPage() {
  const url = new URL(location);
  if (byId("count")?.dataset.chosen) url.searchParams.set("count", byId("count").value);
  const response = await fetch(url);
  if (!response.ok || response.redirected) throw new Error("The page is not there");
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

async function toggle(id, body) {
  const sent = await fetch(byId(id).formAction, { method: "POST", body, redirect: "manual" });
  if (sent.type !== "opaqueredirect") throw new Error("The change was refused");
  const page = await freshPage();
  const [focused, chosen] = [document.activeElement.id, byId("count")?.dataset.chosen];
  for (const part of document.querySelectorAll("[data-live]")) {
    const fresh = page.getElementById(part.id);
    if (!fresh) return location.reload();
    if (!fresh.matches("button") || !fresh.isEqualNode(part)) part.replaceWith(fresh);
  }
  if (chosen && byId("count")) byId("count").dataset.chosen = chosen;
  byId(focused)?.focus({ preventScroll: true });
  byId("unsaved").hidden = true;
}

function showWork() {
  byId("count").dataset.chosen = "yes";
  if (!byId("count").validity.valid) return byId("work").replaceChildren(byId("count").validationMessage);
  inTurn(async () => {
    const work = (await freshPage()).getElementById("work");
    if (work && byId("count").validity.valid) byId("work").replaceWith(work);
  });
}

byId("concepts")?.addEventListener("submit", (event) => {
  event.preventDefault();
  inTurn(() => toggle(event.submitter.id, new FormData(event.target)));
});
document.addEventListener("input", ({ target }) => target.id === "count" && showWork());
document.addEventListener("click", ({ target }) => {
  if (target.id !== "all") return;
  byId("count").value = byId("count").max;
  showWork();
});
