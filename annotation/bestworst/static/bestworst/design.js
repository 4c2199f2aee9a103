// Shows the work that the design would mean while the manager types.
const form = document.getElementById("design");
let latest;

async function refresh() {
  const method = form.querySelector("[name=method]:checked")?.value;
  form.elements.tuple_count.closest(".field").hidden = method === "partition";
  latest?.abort();
  latest = new AbortController();
  try {
    const reply = await fetch(form.dataset.work, { method: "POST", body: new FormData(form), signal: latest.signal });
    // The server's template has escaped everything in it.
    if (reply.ok && !reply.redirected) document.getElementById("work").innerHTML = await reply.text();
  } catch {
    // A newer request took over, or the network is down: saving will say so.
  }
}

form.addEventListener("input", ({ target }) => target.matches("[type=number], [type=radio]") && refresh());
refresh();
