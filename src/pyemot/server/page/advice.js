// The engine's sentences name commands for the terminal. Here a button does the same.

import { explained, send } from "./api.js";
import { button } from "./elements.js";

const COMMAND = /(run )?`emot memory (forget|restore) (\S+)`/g;
const SENTENCE = / ?(To|If) [^.`]*`emot memory [^`]*`\./g;
const LABELS = { forget: ["Archive", "Archived"], restore: ["Restore", "Restored"] };

export const act = (action, id) => send("POST", `v1/memory/${encodeURIComponent(id)}/${action}`, {});
export const withoutAdvice = (text) => text.replace(SENTENCE, "");

function actor(action, id, done) {
  const [offer, past] = LABELS[action];
  return button("link", offer, async (self) => {
    try {
      const { remark } = await act(action, id);
      self.textContent = past;
      self.disabled = true;
      done(remark);
    } catch (error) {
      self.after(` ${explained(error)}`);
    }
  });
}

/** A text as nodes. `done` is given what followed from a button's change. */
export function withButtons(text, done = () => {}) {
  const nodes = [];
  let at = 0;
  for (const found of text.matchAll(COMMAND)) {
    nodes.push(text.slice(at, found.index) + (found[1] ? "press " : ""), actor(found[2], found[3], done));
    at = found.index + found[0].length;
  }
  return [...nodes, text.slice(at)];
}
