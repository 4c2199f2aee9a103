// The server takes few files in one request, so a folder's worth of texts is sent as one zip.
import { MOST_ZIPPED, zip } from "./zip.js";

const input = document.querySelector("[data-most-files]");
const tooMany = () => input.files.length > Number(input.dataset.mostFiles);

function obstacle() {
  const files = [...input.files];
  if (files.reduce((sum, file) => sum + file.size, 0) > Number(input.dataset.mostTogether)) return input.dataset.tooLarge;
  if (files.length > MOST_ZIPPED) return "That is too many files at once. Upload them in parts.";
  if (tooMany() && !files.every((file) => /\.txt$/i.test(file.name))) {
    return `More than ${input.dataset.mostFiles} files at once must all be .txt files.`;
  }
  return "";
}

input?.addEventListener("input", () => {
  input.setCustomValidity(obstacle());
  input.reportValidity();
});

input?.form.addEventListener("submit", async (event) => {
  if (!tooMany()) return;
  event.preventDefault();
  try {
    const packed = new DataTransfer();
    packed.items.add(await zip([...input.files], "Chosen files.zip"));
    input.files = packed.files;
    input.form.submit();
  } catch {
    input.form.querySelector("[data-busy]").hidden = true;
    input.setCustomValidity("One of the files could not be read. Choose them again.");
    input.reportValidity();
  }
});
