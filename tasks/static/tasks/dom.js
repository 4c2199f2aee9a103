// Builds elements so that a string can only ever become text, never markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/** An element for text that a user wrote, in its own direction and with its own line breaks. */
export function userText(tag, text, attributes = {}) {
  const node = element(tag, { ...attributes, dir: "auto" }, text);
  node.classList.add("user-text");
  return node;
}

/** The server renders this from Markdown with raw HTML off. It is the only markup that a page accepts. */
export function setMarkdown(node, html) {
  node.innerHTML = html;
  // Following a link must not take the task away.
  for (const link of node.querySelectorAll("a")) Object.assign(link, { target: "_blank", rel: "noreferrer" });
}

/** Leaves equal text alone, because screen readers repeat a live region that is rewritten. */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}
