// What a person needs to know of an entry in the memory: what it is, what it holds, and who is shown it.

import { block, counted, element } from "./elements.js";
import { highlighted } from "./highlight.js";
import { MATHS } from "./maths.js";

const LEAN = { show: highlighted };
const KINDS = {
  correction: "Your correction", function: "Procedure", solution: "Lean solution",
  example: "Lean example",
};
const NAMELESS = "This was stored without its names. FUNCTION_0 is the function, and ARGUMENT_0 its first argument.";
const FOR_SEARCH = "Search keeps this in a form of its own, and tries it on similar goals. No model is shown it.";
const DECLARED = /^(?:@\[.*?\] *)?(?:\w+ )*?(?:def|theorem|lemma|instance|abbrev) ([^\s({[:]+)/gm;

export function isRule({ origin, kind, steps, solution, program }) {
  return origin === "user" && kind === "procedure" && !(steps.length || solution || program);
}

const isForSearch = ({ domain, kind, key }) => domain === "lean" && key && kind !== "solution";

function kindOf(schema) {
  if (isRule(schema)) return "House rule";
  if (isForSearch(schema)) return "Search's note";
  return KINDS[schema.kind] ?? { starter: "Built-in method", user: "Your example" }[schema.origin] ?? "Solved question";
}

function wordParts({ kind, steps, example, solution, program }) {
  if (kind === "function") return [block("Function", program), block("Question", example, MATHS), block("Call", solution)];
  return [
    block("Question", example, MATHS), block("Steps", steps.join("\n"), MATHS), block("Solution", solution, MATHS),
    block("Program", program),
  ];
}

/** A Lean solution is stored once for all the tasks that differ only in their names, and is shown once for each. */
function leanFaces(schema) {
  const texts = schema.evidence.filter((text) => text.includes(":") && text.includes(" "));
  const names = texts.map((text) => [...text.matchAll(DECLARED)].map((found) => found[1]).join(", ") || "An example");
  if (isForSearch(schema)) {
    const title = schema.kind === "script" ? "A proof that worked before" : schema.description;
    return [{ title, parts: [element("p", "", FOR_SEARCH)] }];
  }
  if (texts.length) {
    return texts.map((text, index) => {
      const twins = names.filter((_, other) => other !== index).join("; ");
      const note = twins && element("p", "hint", `This is the same entry as ${twins}. Erasing one erases all.`);
      return { title: names[index], text, parts: [block("Lean", text, LEAN), note] };
    });
  }
  const nameless = /\b(FUNCTION|ARGUMENT)_\d/.test(schema.program) && element("p", "hint", NAMELESS);
  const lean = block("Lean", schema.solution || schema.program, LEAN);
  return [{ title: schema.description, parts: [nameless, block("Plan", schema.steps.join("\n")), lean] }];
}

function facts(schema) {
  const { uses, successes, harms, archived, pinned } = schema;
  const wrong = harms ? ` It gave ${counted(harms, "wrong answer")}.` : "";
  const use = uses ? `Used for ${counted(uses, "task")} with a known outcome, and it helped with ${successes}.${wrong}` : "";
  const fate = archived ? "It is out of use until you restore it."
    : pinned ? "It stays until you erase it." : "It fades out of use unless it helps.";
  const readers = isForSearch(schema) ? "" : `It may be shown to ${schema.shown_to}.`;
  return element("p", "hint", [use, readers, fate].filter(Boolean).join(" "));
}

/** Each has a `title`, a `kind`, its `parts`, and the `text` that tells it from its twins. */
export function facesOf(schema) {
  const isSolved = schema.origin === "learned" && schema.example;
  const faces = schema.domain === "lean" ? leanFaces(schema)
    : [{ title: isSolved ? schema.example : schema.description, parts: wordParts(schema) }];
  const kind = kindOf(schema) + (schema.archived ? ", archived" : "");
  return faces.map((face) => ({ ...face, kind, parts: [...face.parts, facts(schema)] }));
}
