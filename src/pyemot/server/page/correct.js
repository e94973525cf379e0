// The form under an answer, by which a wrong one is corrected.

import { withButtons } from "./advice.js";
import { explained, follow } from "./api.js";
import { element, folded } from "./elements.js";

function labelled(text, properties) {
  const field = Object.assign(element("input"), { type: "text", ...properties });
  return element("label", "field", text, field);
}

/** `taught` is given the right answer, once the memory holds it. */
export function correction(question, taught) {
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
      const fields = Object.fromEntries(new FormData(form));
      said.replaceChildren(...withButtons((await follow("v1/correct", { question, ...fields }, {})).remark));
      taught(fields.answer);
    } catch (error) {
      said.textContent = explained(error);
    }
    teach.ariaDisabled = false;
  });
  return folded("Is this wrong? Correct it", form);
}
