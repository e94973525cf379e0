// A Lean editor, on CodeMirror. It takes the place of a textarea, which stays hidden and holds its text for the form.

import { tokens } from "./highlight.js";
import { namesFrom, symbolFor } from "./symbols.js";
import {
  Decoration, EditorState, EditorView, StateEffect, StateField, defaultKeymap, history, historyKeymap, indentLess,
  indentMore, indentService, keymap, lineNumbers,
} from "./vendor/codemirror.js";

const LEAVING_TIME = 5000; // milliseconds after Escape in which Tab moves the focus
const OPENS_A_BLOCK = /(\b(by|do|where|then|else)|:=|=>)\s*$/;

const colours = EditorView.decorations.compute(["doc"], ({ doc }) => {
  let at = 0;
  return Decoration.set(tokens(doc.toString()).flatMap(([kind, piece]) => {
    at += piece.length;
    return kind ? [Decoration.mark({ class: `lean-${kind}` }).range(at - piece.length, at)] : [];
  }));
});

const setMarks = StateEffect.define();
const marks = StateField.define({
  create: () => Decoration.none,
  update: (old, { effects, docChanged }) => effects.find((effect) => effect.is(setMarks))?.value
    ?? (docChanged ? Decoration.none : old),
  provide: (field) => EditorView.decorations.from(field),
});

const indentation = indentService.of((context, position) => {
  const before = context.state.sliceDoc(context.state.doc.lineAt(position).from, position);
  return before.match(/^ *(· )?/)[0].length + (OPENS_A_BLOCK.test(before) ? 2 : 0);
});

function isEscape(before) {
  return tokens(`${before}n`).at(-1)[0] === "string" || /(^|[\s([,])'\\$/.test(before);
}

/** Turns `\le` into ≤, as soon as the name can grow no further or the cursor leaves it. */
function abbreviations() {
  let open = null; // from the backslash to the end of the name

  function finish(view) {
    const range = open;
    open = null;
    const symbol = range && symbolFor(view.state.sliceDoc(range.from + 1, range.to));
    if (!symbol) return false;
    const isAtItsEnd = view.state.selection.main.head - range.to <= 1;
    const selection = symbol.length > 1 && isAtItsEnd ? { anchor: range.from + symbol[0].length } : undefined;
    view.dispatch({ changes: { ...range, insert: symbol.join("") }, selection, userEvent: "input.complete" });
    return true;
  }

  function watch({ view, state, changes, transactions, focusChanged }) {
    const by = (event) => transactions.some((each) => each.isUserEvent(event));
    const { head } = state.selection.main;
    if (by("undo") || by("redo")) open = null;
    if (open) {
      open = { from: changes.mapPos(open.from, 1), to: changes.mapPos(open.to, -1) };
      const typed = state.sliceDoc(open.from + 1, head);
      const names = head > open.from && (head <= open.to || by("input.type")) ? namesFrom(typed) : [];
      if (names.length) open.to = Math.max(open.to, head);
      if (state.sliceDoc(open.from, open.from + 1) !== "\\" || open.to <= open.from) open = null;
      else if (names.length === 1 && names[0] === typed) return finish(view);
      else if (!names.length || (focusChanged && !view.hasFocus)) finish(view);
    }
    const before = view.state.sliceDoc(0, view.state.selection.main.head);
    if (!open && by("input.type") && before.endsWith("\\") && !isEscape(before)) {
      open = { from: before.length - 1, to: before.length };
    }
  }

  return { finish, extension: EditorView.updateListener.of(watch) };
}

export function editor(field) {
  const symbols = abbreviations();
  const [label] = field.labels;
  Object.assign(label, { id: `${field.id}-label`, htmlFor: "" });
  const view = new EditorView({
    state: EditorState.create({
      doc: field.value,
      extensions: [
        lineNumbers(), history(), EditorView.lineWrapping, colours, marks, indentation,
        keymap.of([
          { key: "Mod-Enter", run: () => true }, // the form takes it
          { key: "Escape", run: (self) => self.setTabFocusMode(LEAVING_TIME) ?? true },
          { key: "Tab", run: (self) => symbols.finish(self) || indentMore(self), shift: indentLess },
          ...defaultKeymap, ...historyKeymap,
        ]),
        EditorView.contentAttributes.of(({ state }) => (
          { "aria-labelledby": label.id, "aria-placeholder": state.doc.length ? "" : field.placeholder }
        )),
        EditorView.editorAttributes.of({ id: `${field.id}-editor` }),
        EditorView.updateListener.of(({ docChanged }) => {
          if (!docChanged || field.value === view.state.doc.toString()) return;
          field.value = view.state.doc.toString();
          field.dispatchEvent(new Event("input", { bubbles: true }));
        }),
        symbols.extension,
      ],
    }),
  });
  field.hidden = true;
  field.after(view.dom);
  label.addEventListener("click", () => view.focus());
  field.addEventListener("input", () => {
    const { doc } = view.state;
    if (field.value !== doc.toString()) view.dispatch({ changes: { from: 0, to: doc.length, insert: field.value } });
  });
  const lineAt = (number) => view.state.doc.line(Math.max(1, Math.min(number, view.state.doc.lines)));

  return {
    /** Before the text is sent: finish a symbol, and drop the last result's marks. */
    prepare() {
      symbols.finish(view);
      view.dispatch({ effects: setMarks.of(Decoration.none) });
    },
    /** Marks lines with statuses, unless the text is no longer the one that they are about. */
    mark(text, found) {
      const worst = new Map();
      for (const { line, status } of text === field.value ? found : []) {
        if ((worst.get(line) ?? "verified") === "verified") worst.set(line, status);
      }
      const lines = [...worst].map(([line, status]) => (
        Decoration.line({ attributes: { "data-status": status } }).range(lineAt(line).from)
      ));
      view.dispatch({ effects: setMarks.of(Decoration.set(lines, true)) });
    },
    goTo(line) {
      field.closest("details")?.toggleAttribute("open", true);
      const { from } = lineAt(line);
      view.focus();
      view.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: "center" }) });
    },
  };
}
