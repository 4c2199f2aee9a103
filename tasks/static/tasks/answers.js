// Draws a visit's answers as the worker saw them.
import { byId } from "./dom.js";
import { mountKind } from "./work/kind.js";

const screens = JSON.parse(byId("screens").textContent);
document.querySelectorAll("[data-answer]").forEach((root, index) => {
  if (screens[index]) mountKind(root, screens[index], { value: screens[index].answer });
  else root.textContent = "The text that this answer was about has been erased.";
});
