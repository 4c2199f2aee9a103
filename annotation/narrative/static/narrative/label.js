// Label how a phrase of the excerpt was rewritten in the summary.
import { element, userText } from "../tasks/dom.js";
import { mountQuestion } from "./choices.js";
import { heading, highlighted, panel } from "./parts.js";

const arrow = () => element("span", { class: "label-arrow", "aria-hidden": "true" }, "→");

function guide({ definition, example }) {
  const node = element("div", { class: "label-guide" }, userText("p", definition));
  if (!example) return node;
  const quote = (side, text) => element("span", {}, element("span", { class: "muted" }, `${side} `), userText("q", text));
  node.append(
    element("p", { class: "label-example" }, element("b", {}, "Example"), quote("Excerpt", example.excerpt), arrow(), quote("Summary", example.summary)),
    example.note ? userText("p", example.note, { class: "muted" }) : "",
  );
  return node;
}

export function mount(root, shown, page) {
  const pair = element(
    "div",
    { class: "task-pair label-pair" },
    panel("From the excerpt", "", highlighted(shown.excerpt)),
    arrow(),
    panel("To the summary", "", highlighted(shown.summary)),
  );
  const context = [heading(shown.title), guide(shown), pair];
  return mountQuestion(root, { context, question: shown.question, options: shown.choices, field: "answer" }, page);
}
