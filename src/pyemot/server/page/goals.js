// What came of a Lean task: a result for each goal, and the file.

import { block, button, cost, counted, element, folded, verdict } from "./elements.js";
import { highlighted } from "./highlight.js";

const SOURCES = { memory: "It came from the memory.", search: "Search found it.", model: "The model wrote it." };
const IMPOSSIBLE = "No code can meet this spec.";
const AT_ODDS = "The spec and a test contradict each other, so no code can meet both.";
const LEAN = { show: highlighted };

export const lineLink = (editor, line, where = "") => button("link", `Line ${line}${where}`, () => editor.goTo(line));

function summary({ status, method, reason, spec_faults: faults, goals = [] }) {
  if (faults) return faults[0].includes("example") ? AT_ODDS : IMPOSSIBLE;
  if (status === "verified") return `Lean accepts the whole file. ${SOURCES[method] ?? ""}`;
  if (!goals.length || status === "invalid") return reason;
  const count = (wanted) => goals.filter((goal) => goal.status === wanted).length;
  const are = (number) => (number === 1 ? "is" : "are");
  const [proved, refuted] = [count("verified"), count("refuted")];
  if (goals.length === 1) return refuted ? "Lean confirms a counterexample." : "It was not proved.";
  const falsehoods = refuted ? `, and ${refuted} ${are(refuted)} false` : "";
  return `${proved} of ${counted(goals.length, "goal")} ${are(proved)} verified${falsehoods}.`;
}

function counterexampleView({ inputs, output, proof }) {
  const lines = Object.entries(inputs).map(([name, value]) => `${name} = ${value}`);
  if (output) lines.push(`-- the code gives ${output}`);
  return [
    block("Counterexample", lines.join("\n"), LEAN),
    proof && folded("Lean's proof that it is false", block("Proof", proof, LEAN)),
  ];
}

function goalView(goal, editor) {
  const head = verdict(goal.status, element("code", "", goal.name), lineLink(editor, goal.line));
  const [sentence, ...errors] = (goal.reason ?? "").split("\n");
  return element(
    "li", "", head,
    sentence && element("p", "", sentence),
    block("Lean says", errors.join("\n")),
    ...(goal.counterexample ? counterexampleView(goal.counterexample) : []),
    block("Left to prove", goal.open_goals?.join("\n\n"), LEAN),
    goal.solution && folded("How it is proved", block("Solution", goal.solution, LEAN)),
    goal.draft && folded("What was found so far", block("Draft, not verified", goal.draft, LEAN)),
  );
}

function save(text, name) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain;charset=utf-8" }));
  Object.assign(element("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

function fileView({ text, partial_text: partial, goals = [] }) {
  const stem = goals[0]?.name.replace(/[^\p{L}\p{N}_.]+/gu, "_") ?? "task";
  const name = `${stem}${text ? "" : "-partial"}.lean`;
  const actions = [button("link", `Save as ${name}`, () => save(text ?? partial, name))];
  return block(text ? "Finished file" : "Partly finished file", text ?? partial, { ...LEAN, actions });
}

export function proofView(record, editor) {
  const goals = record.goals ?? [];
  return element(
    "div", "card",
    element("div", "overall", verdict(record.status, summary(record))),
    ...[...record.spec_faults ?? [], ...record.notes ?? []].map((note) => element("p", "", note)),
    element("ul", "goals", ...goals.map((goal) => goalView(goal, editor))),
    !goals.some((goal) => goal.draft) && block("Best code, not proved", record.unproved_code, LEAN),
    fileView(record), cost(record),
  );
}
