// The view for Lean tasks: its editors, and where Lean's errors belong in them.

import { editor } from "./editor.js";
import { block, button, cost, counted, element, verdict } from "./elements.js";
import { fill, keep, offerExample } from "./forms.js";
import { lineLink, proofView } from "./goals.js";
import { runner } from "./runner.js";

const view = document.querySelector("#prove-view");
const form = view.querySelector("form");
const extras = form.querySelector(".extras");
const editors = { task: editor(form.elements.task), tests: editor(form.elements.tests) };
const UNKNOWN = /^unknown (identifier|constant)/i;
const STRAY = "The tests use a name that this task does not have. Are they left from another one?";
const FAULTY = "There is an error in the tests.";
const ERROR = /\nLine (\d+)(?: \(`.*?`\))?: /;

function showExtras() {
  const { description, tests } = form.elements;
  const count = tests.value.split("\n").filter((line) => line.trim()).length;
  const used = [description.value.trim() && "a description", count && `${counted(count, "line")} of tests`];
  extras.querySelector(".in-use").textContent = used.some(Boolean) ? `Using ${used.filter(Boolean).join(" and ")}` : "";
}

/** Lean reads the task, a line break and the tests, without the blank lines that those begin with. */
function place(line, { task, tests }) {
  const inTests = line - task.split("\n").length;
  if (inTests <= 0 || !tests.trim()) return { field: "task", line: Math.min(line, task.split("\n").length) };
  const skipped = tests.match(/^\s*/)[0].split("\n").length - 1;
  return { field: "tests", line: Math.min(inTests + skipped, tests.trimEnd().split("\n").length) };
}

function faultView(record, request) {
  const [reason, ...rest] = record.reason.split(ERROR);
  const errors = [];
  for (let at = 0; at < rest.length; at += 2) errors.push({ ...place(Number(rest[at]), request), text: rest[at + 1] });
  for (const field of Object.keys(editors)) {
    const own = errors.filter((error) => error.field === field);
    editors[field].mark(request[field], own.map(({ line }) => ({ line, status: "error" })));
  }
  const blamesTests = errors.some((error) => error.field === "tests");
  if (blamesTests) extras.open = true;
  const isTestsOnly = blamesTests && errors.every((error) => error.field === "tests");
  return element(
    "div", "card",
    verdict("invalid", isTestsOnly ? (errors.every(({ text }) => UNKNOWN.test(text)) ? STRAY : FAULTY) : reason),
    ...errors.map(({ field, line, text }) => element(
      "div", "fault",
      lineLink(editors[field], line, field === "tests" ? " of the tests" : ""), block("Lean says", text),
    )),
    ...(record.notes ?? []).map((note) => element("p", "", note)),
    blamesTests && element("p", "", button("quiet", "Remove the tests and prove again", proveWithoutTests)),
    cost(record),
  );
}

function proveWithoutTests() {
  fill(form.elements.tests, "");
  form.querySelector(".start").focus();
  form.requestSubmit();
}

function resultView(record, request) {
  const goals = record.goals ?? [];
  if (record.status === "invalid" && !goals.length) return faultView(record, request);
  editors.task.mark(request.task, goals);
  return proofView(record, editors.task);
}

function requestOf({ task, description, tests, use_model, budget }) {
  for (const each of Object.values(editors)) each.prepare();
  const texts = { task: task.value, description: description.value, tests: tests.value };
  return { ...texts, use_model: use_model.checked, budget: Number(budget.value) };
}

keep(form, "prove", showExtras);
offerExample(form, form.elements.task);
runner(view, "v1/prove", requestOf, resultView, ["task", "tests"]);
