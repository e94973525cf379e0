// Shows the LaTeX in a text as mathematics. What cannot be read stays as it was written, and so do sums of money.

import temml from "./vendor/temml.js";

const FORMULA = new RegExp([
  /\\\[([^]{1,2000}?)\\\]|\$\$([^]{1,2000}?)\$\$|\\\(([^]{1,2000}?)\\\)/,
  /(?<![\\\w])\$(?![\d.,]+[\s,;/-]+[A-Za-z$]{2})([^\s$](?:(?:\\\$|[^$\n]){0,500}?[^\s$\\])?)\$(?!\w)/,
  /(\\(?:boxed|d?frac|sqrt)(?:\{(?:[^{}]|\{[^{}]*\})*\}){1,2})/,
].map((part) => part.source).join("|"), "g");

function formula(written, tex) {
  const node = document.createElement("span");
  try {
    temml.render(tex, node, { throwOnError: true, maxSize: [4, 60] });
    return node;
  } catch {
    return written;
  }
}

export function withMaths(text) {
  const nodes = [];
  let done = 0;
  for (const found of text.matchAll(FORMULA)) {
    nodes.push(text.slice(done, found.index), formula(found[0], found.slice(1).find(Boolean)));
    done = found.index + found[0].length;
  }
  return [...nodes, text.slice(done)];
}

export const MATHS = { show: withMaths };
