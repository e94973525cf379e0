// The pieces that views are made of. Whatever a user or a model wrote goes in as text nodes, never as markup.

// Only what a machine has established is green.
const TONES = {
  verified: "proved", right: "proved",
  agreed: "likely", replayed: "likely", refined: "likely", "probably right": "likely",
  refuted: "bad", rejected: "bad", invalid: "bad", failed: "bad", unanswerable: "bad", error: "bad", wrong: "bad",
};

export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter(Boolean));
  return node;
}

export function button(className, text, onClick) {
  const node = Object.assign(element("button", className, text), { type: "button" });
  node.addEventListener("click", () => onClick(node));
  return node;
}

export const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
export const badge = (status) => element("span", `badge ${TONES[status] ?? "doubt"}`, status);
export const verdict = (status, ...words) => element("p", "", badge(status), ...words);
export const notice = (status, text) => element("div", "card", verdict(status, text));
export const folded = (title, ...content) => element("details", "", element("summary", "", title), ...content);

/** A labelled text that can be copied. `show` turns it into nodes, and `actions` stand beside its label. */
export function block(label, text, { show = (plain) => [plain], actions = [] } = {}) {
  if (!text) return null;
  const copy = navigator.clipboard && button("link", "Copy", async (self) => {
    self.textContent = await navigator.clipboard.writeText(text).then(() => "Copied", () => "Could not copy");
  });
  const head = element("div", "label", element("h3", "", label), ...actions, copy);
  return element("div", "block", head, element("pre", "", ...show(text)));
}

export function cost(record) {
  const facts = [`${record.seconds.toFixed(1)} s`, counted(record.model_calls, "model call")];
  if (record.lean_version) facts.push(`Lean ${record.lean_version}`);
  return element("p", "hint", facts.join(" · "));
}
