// The editor of one question: it shows the fields that suit the kind, and suggests a name.
import { element, userText } from "./dom.js";

function showFieldsOfKind(editor, kind) {
  for (const part of editor.querySelectorAll("[data-kinds]")) {
    part.hidden = !part.dataset.kinds.split(" ").includes(kind.value);
    // A wrong value in a hidden field would stop the form from saving, with nothing to show why.
    for (const input of part.querySelectorAll("input")) input.disabled = part.hidden;
  }
}

/** The longest word of the question that is not yet the name of an earlier one. */
function suggestName(prompt, name, earlier) {
  const taken = new Set(earlier.map((ask) => ask.name.toLowerCase()));
  let suggested = "";
  prompt.addEventListener("input", () => {
    if (name.value !== suggested) return;
    const words = (prompt.value.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).filter((word) => !taken.has(word));
    name.value = suggested = words.reduce((longest, word) => (word.length > longest.length ? word : longest), "").slice(0, 40);
  });
}

function answersOf({ kind, options, low, high }) {
  return kind === "rating" ? Array.from({ length: high - low + 1 }, (_, step) => String(low + step)) : options;
}

/** Puts a list of the earlier questions, and boxes for their answers, in the place of two typed fields. */
function offerCondition(typed, when, earlier) {
  const usable = earlier.filter((ask) => ["choice", "choices", "rating"].includes(ask.kind));
  if (typed.value && !usable.some((ask) => ask.name === typed.value)) return;
  const select = element("select", { id: typed.id, name: typed.name }, new Option("Always", ""));
  select.append(...usable.map((ask) => new Option(`Depending on: ${ask.prompt}`, ask.name)));
  select.value = typed.value;
  const field = typed.closest(".field");
  typed.replaceWith(select);
  field.hidden = !usable.length;
  field.querySelector("label").textContent = "Ask it";
  field.querySelector(".helptext")?.remove();

  const boxes = element("div", { class: "ask-when" });
  const group = element("fieldset", {}, element("legend", {}, "Shown for these answers"), boxes);
  const whenField = when.closest(".field");
  group.firstChild.after(...whenField.querySelectorAll(".errorlist"));
  whenField.after(group);
  whenField.hidden = true;
  const read = () => (when.value = [...boxes.querySelectorAll(":checked")].map((box) => box.value).join("\n"));
  function draw() {
    const ask = usable.find((each) => each.name === select.value);
    const ticked = when.value.split("\n");
    group.hidden = !ask;
    boxes.replaceChildren(...(ask ? answersOf(ask) : []).map((value) => {
      const box = Object.assign(element("input", { type: "checkbox", value }), { checked: ticked.includes(value) });
      return element("label", {}, box, userText("span", value));
    }));
  }
  select.addEventListener("input", () => (draw(), read()));
  boxes.addEventListener("input", read);
  draw();
}

for (const editor of document.querySelectorAll(".ask-editor")) {
  const input = (name) => editor.querySelector(`[name="${name}"], [name$="-${name}"]`);
  const earlier = JSON.parse(editor.querySelector("script").textContent);
  input("kind").addEventListener("input", () => showFieldsOfKind(editor, input("kind")));
  showFieldsOfKind(editor, input("kind"));
  suggestName(input("prompt"), input("name"), earlier);
  offerCondition(input("depends_on"), input("when"), earlier);
}
