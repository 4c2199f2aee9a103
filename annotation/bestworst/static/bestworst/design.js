// Shows the work that the design would mean while the manager types.
const form = document.getElementById("design");
const work = document.getElementById("work");
const tupleCount = form.elements.tuple_count;
const launched = tupleCount.disabled;
let latest;

async function refresh() {
  const partition = form.elements.method.value === "partition";
  tupleCount.closest(".field").hidden = partition;
  // A wrong value in a hidden field would stop the form from saving, with nothing to show why.
  tupleCount.disabled = launched || partition;
  latest?.abort();
  latest = new AbortController();
  const { signal } = latest;
  try {
    const reply = await fetch(form.dataset.work, { method: "POST", body: new FormData(form), signal });
    if (!reply.ok || reply.redirected) throw new Error("No estimate");
    // The server's template has escaped everything in it.
    work.innerHTML = await reply.text();
  } catch {
    // The old figures would pass for those of the new design.
    if (!signal.aborted) work.textContent = "The amount of work cannot be shown: the server did not answer, or you are signed out.";
  }
}

form.addEventListener("input", ({ target }) => target.matches("[type=number], [type=radio]") && refresh());
refresh();
