// The view for word problems.

import { withButtons } from "./advice.js";
import { correction } from "./correct.js";
import { block, cost, element, verdict } from "./elements.js";
import { fill, keep, offerExample } from "./forms.js";
import { MATHS } from "./maths.js";
import { runner } from "./runner.js";

const EVIDENCE = "This is evidence, not proof: a model can misread a question in the same way twice.";
const CAVEATS = {
  agreed: EVIDENCE,
  refined: EVIDENCE,
  replayed: "This is evidence, not proof: the stored program was written by a model.",
};

function withUnit({ answer, unit }) {
  if (/^[$€£¥₹]/.test(unit)) return answer.replace(/^-?/, (sign) => sign + unit[0]) + unit.slice(1);
  return /^([%°]( |$)|$)/.test(unit) ? answer + unit : `${answer} ${unit}`;
}

function answerView(record) {
  const head = element(
    "div", "",
    element("p", "answer", withUnit(record) || "No answer"),
    verdict(record.status, ...withButtons(record.check)),
    record.status in CAVEATS && element("p", "hint", CAVEATS[record.status]),
    record.mark && element("div", "mark", verdict(record.mark, `You gave ${record.expected}. ${record.remark}`)),
    block("Assumed, though nobody said so", record.assumptions?.join("\n"), MATHS),
  );
  const taught = (answer) => head.replaceChildren(
    element("p", "answer", answer),
    verdict("corrected", "This is your own answer, taken on trust. The working below is from before you gave it."),
  );
  return element(
    "div", "card", head,
    record.status !== "verified" && correction(record.question, taught),
    block("Reasoning", record.reasoning, MATHS), block("Program", record.program), cost(record),
  );
}

const view = document.querySelector("#ask-view");
const form = view.querySelector("form");
const requestOf = ({ question, expect }) => ({ question: question.value, expect: expect.value.trim() || null });
keep(form, "ask");
offerExample(form, form.elements.question);
runner(view, "v1/solve", requestOf, answerView, ["question"]);

// An answer to be marked belongs to the question that it was sent with.
const { question, expect } = form.elements;
form.addEventListener("submit", () => sessionStorage.setItem("marked", expect.value));
expect.addEventListener("input", () => sessionStorage.removeItem("marked"));
question.addEventListener("input", () => {
  if (expect.value && expect.value === sessionStorage.getItem("marked")) fill(expect, "");
});
