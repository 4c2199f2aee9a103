// A plain form gives no sign of life while a large export is made, so the download is fetched here.
const byId = (id) => document.getElementById(id);

async function fetchZip(form) {
  const response = await fetch(`${form.action}?${new URLSearchParams(new FormData(form))}`).catch(() => {
    throw new Error("The server cannot be reached. Check your connection and try again.");
  });
  const name = response.headers.get("Content-Disposition")?.match(/filename="(.+)"/)?.[1];
  if (name) return { name, blob: await response.blob() };
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  throw new Error(page.getElementById("export-problem")?.textContent ?? "The export failed. Reload the page and try again.");
}

async function download(event) {
  event.preventDefault();
  const button = event.target.querySelector("button");
  const [status, error] = [byId("export-status"), byId("export-error")];
  if (button.ariaDisabled === "true") return;
  button.ariaDisabled = "true";
  error.hidden = true;
  status.textContent = "Preparing the files… A large study can take a few minutes.";
  try {
    const { name, blob } = await fetchZip(event.target);
    const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
    status.textContent = `Ready: ${name}`;
  } catch (problem) {
    status.textContent = "";
    error.textContent = problem.message;
    error.hidden = false;
  } finally {
    button.ariaDisabled = null;
  }
}

async function copyMethods() {
  try {
    await navigator.clipboard.writeText(byId("methods").innerText);
    byId("copy-status").textContent = "Copied";
  } catch {
    // Browsers keep the clipboard from pages served over plain HTTP, as on a local network.
    getSelection().selectAllChildren(byId("methods"));
    byId("copy-status").textContent = document.execCommand("copy") ? "Copied" : "Selected. Copy it with Ctrl+C or ⌘C.";
  }
}

byId("export-form")?.addEventListener("submit", download);
byId("copy-methods")?.addEventListener("click", copyMethods);
