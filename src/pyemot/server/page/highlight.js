// Colours Lean's tokens. It only has to look right: nothing is decided by it.

import { element } from "./elements.js";

const KEYWORDS = new Set(`
  abbrev attribute axiom by calc catch class decreasing_by def deriving do else end example extends for from fun have
  if import in inductive instance lemma let match mut mutual namespace noncomputable notation opaque open partial
  private protected return section set_option show structure suffices termination_by then theorem universe unsafe
  variable where while with
`.trim().split(/\s+/));
const HOLES = new Set(["sorry", "admit", "{{code}}", "{{proof}}"]);
const TOKEN = new RegExp([
  /(?<comment>--.*|\/-)/,
  /(?<string>"(?:\\[^]|[^"\\])*"?|'(?:\\[^'\n]+|[^'\\\n])')/,
  /(?<number>\d[\dA-Fa-fx.]*(?<!\.))/,
  /\{\{(?:code|proof)\}\}|#?[\p{L}_][\p{L}\p{N}_'!?.]*/u,
].map((part) => part.source).join("|"), "gu");

function commentEnd(text, start) {
  const edges = /\/-|-\//g;
  edges.lastIndex = start;
  let depth = 0;
  for (const edge of text.matchAll(edges)) {
    depth += edge[0] === "/-" ? 1 : -1;
    if (!depth) return edge.index + 2;
  }
  return text.length;
}

function kindOf({ 0: word, groups }) {
  if (HOLES.has(word)) return "hole";
  if (KEYWORDS.has(word) || word.startsWith("#")) return "keyword";
  return Object.keys(groups).find((name) => groups[name]) ?? "";
}

/** The whole text as pairs of a kind, which is empty for plain text, and a piece. */
export function tokens(text) {
  const pattern = new RegExp(TOKEN);
  const pieces = [];
  let done = 0;
  for (let found = pattern.exec(text); found; found = pattern.exec(text)) {
    if (found[0] === "/-") pattern.lastIndex = commentEnd(text, found.index);
    const kind = kindOf(found);
    if (!kind) continue;
    pieces.push(["", text.slice(done, found.index)], [kind, text.slice(found.index, pattern.lastIndex)]);
    done = pattern.lastIndex;
  }
  return [...pieces, ["", text.slice(done)]].filter(([, piece]) => piece);
}

const coloured = ([kind, piece]) => (kind ? element("span", `lean-${kind}`, piece) : piece);

export function highlighted(text) {
  const fragment = document.createDocumentFragment();
  for (const token of tokens(text)) fragment.append(coloured(token));
  return [fragment];
}
