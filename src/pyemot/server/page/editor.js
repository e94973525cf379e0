// A Lean editor. The textarea stays, with its undo, selection and keyboard, and a coloured copy lies under it.

import { element } from "./elements.js";
import { coloured, tokens } from "./highlight.js";
import { expansion } from "./symbols.js";

const ABBREVIATION = /\\([^\s\\]{1,10}[\s\\]?)$/;

function linesOf(text) {
  const lines = [[]];
  for (const [kind, whole] of tokens(text)) {
    whole.split("\n").forEach((piece, index) => {
      if (index) lines.push([]);
      if (piece) lines.at(-1).push([kind, piece]);
    });
  }
  return lines;
}

/** Redraws only the lines between the unchanged start and the unchanged end. */
function redraw(copy, text) {
  const lines = linesOf(text);
  const keys = lines.map(String);
  const old = [...copy.children];
  const most = Math.min(old.length, lines.length);
  let [first, last] = [0, 0];
  while (first < most && old[first].key === keys[first]) first += 1;
  while (first + last < most && old.at(-1 - last).key === keys.at(-1 - last)) last += 1;
  for (const line of old.slice(first, old.length - last)) line.remove();
  for (let index = first; index < lines.length - last; index += 1) {
    const line = Object.assign(element("div", "", ...lines[index].map(coloured)), { key: keys[index] });
    copy.insertBefore(line, old[old.length - last] ?? null);
  }
}

/** Only `execCommand` edits a textarea in a way that can be undone. */
function replaceBeforeCaret(field, length, text) {
  field.selectionStart -= length;
  document.execCommand("insertText", false, text);
}

function expand(field, isOver) {
  const before = field.value.slice(0, field.selectionStart);
  const [whole, typed] = before.match(ABBREVIATION) ?? [];
  if (!whole || document.activeElement !== field || field.selectionStart !== field.selectionEnd) return false;
  const isEscape = tokens(before).at(-1)[0] === "string" || before.endsWith(`'${whole}`) && /^[nrt]'?$/.test(typed);
  const symbol = !isEscape && expansion(typed, isOver);
  if (symbol) replaceBeforeCaret(field, whole.length, symbol);
  return Boolean(symbol);
}

function onKey(field, event) {
  if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return;
  if (event.key === "Tab" && expand(field, true)) event.preventDefault(); // at any other time it moves the focus
  if (event.key === "Enter") {
    event.preventDefault();
    expand(field, true);
    const line = field.value.slice(0, field.selectionStart).split("\n").at(-1);
    replaceBeforeCaret(field, 0, `\n${line.match(/^ */)[0]}`);
  }
}

export function editor(field) {
  const copy = element("div", "copy");
  copy.ariaHidden = true;
  const frame = element("div", "editor");
  field.replaceWith(frame);
  frame.append(element("div", "layers", copy, field));
  Object.assign(field, { spellcheck: false, autocapitalize: "off" });
  field.setAttribute("autocorrect", "off");

  function unmark() {
    for (const line of copy.querySelectorAll("[data-status]")) delete line.dataset.status;
  }

  let isExpanding = false;
  field.addEventListener("input", (event) => {
    if (event.inputType === "insertText" && !isExpanding) {
      isExpanding = true;
      expand(field, false);
      isExpanding = false;
    }
    unmark();
    redraw(copy, field.value);
  });
  field.addEventListener("keydown", (event) => onKey(field, event));
  redraw(copy, field.value);

  return {
    /** Before the text is sent: finish a symbol, and drop the last result's marks. */
    prepare() {
      expand(field, true);
      unmark();
    },
    /** Marks lines with statuses, unless the text is no longer the one that they are about. */
    mark(text, marks) {
      for (const { line, status } of text === field.value ? marks : []) {
        const marked = copy.children[line - 1]?.dataset;
        if (marked && (marked.status ?? "verified") === "verified") marked.status = status;
      }
    },
    goTo(line) {
      const lines = field.value.split("\n");
      const start = lines.slice(0, line - 1).reduce((sum, each) => sum + each.length + 1, 0);
      const folder = field.closest("details");
      if (folder) folder.open = true;
      field.focus({ preventScroll: true });
      field.setSelectionRange(start, start);
      copy.children[line - 1]?.scrollIntoView({ block: "center" });
    },
  };
}
