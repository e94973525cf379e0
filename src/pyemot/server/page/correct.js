// The form under an answer, by which a wrong one is corrected.

import { explained, follow } from "./api.js";
import { element, folded } from "./elements.js";

function labelled(text, properties) {
  const field = Object.assign(element("input"), { type: "text", ...properties });
  return element("label", "field", text, field);
}

export function correction(question) {
  const teach = element("button", "", "Teach it");
  const said = Object.assign(element("p", "said"), { role: "status" });
  const form = element(
    "form", "",
    labelled("The right answer", { name: "answer", required: true }),
    labelled("Why, in words that hold for similar questions", { name: "because", placeholder: "optional" }),
    element("div", "row", teach), said,
  );
  form.autocomplete = "off";
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (teach.ariaDisabled === "true") return;
    teach.ariaDisabled = true;
    said.textContent = "Working it through again…";
    try {
      const { remark } = await follow("v1/correct", { question, ...Object.fromEntries(new FormData(form)) }, {});
      said.textContent = `${remark} Press Solve to ask again.`;
    } catch (error) {
      said.textContent = explained(error);
    }
    teach.ariaDisabled = false;
  });
  return folded("Is this wrong? Correct it", form);
}
