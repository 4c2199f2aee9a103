// The server refuses a request with too many files before it can say why.
document.querySelector("[data-most-files]")?.addEventListener("input", ({ target }) => {
  const most = Number(target.dataset.mostFiles);
  target.setCustomValidity(target.files.length > most ? `That is more than ${most} files. Zip them, and upload the zip.` : "");
  target.reportValidity();
});
