// The view of the memory.

import { explained, get } from "./api.js";
import { block, counted, element, folded } from "./elements.js";
import { keep } from "./forms.js";
import { highlighted } from "./highlight.js";

const TYPING_PAUSE = 200; // milliseconds
const ORIGINS = { starter: "built in", learned: "learned", user: "yours" };
const NAMELESS = "This was stored without its names. FUNCTION_0 is the function, and ARGUMENT_0 its first argument.";

const view = document.querySelector("#memory-view");
const [search, count, schemas, more] = ["form", ".count", ".schemas", ".more"].map((name) => view.querySelector(name));
let browsing = null;
let typing = null;

function isWanted(text) {
  return search.elements.query.value.toLowerCase().split(/\s+/).every((word) => text.toLowerCase().includes(word));
}

/** The one entry that was plainly meant: the only match, or the only Lean solution with those words in its name. */
function meant({ total, schemas: found }) {
  const named = found.filter(({ kind, description }) => kind === "solution" && isWanted(description));
  return total === 1 ? 0 : search.elements.query.value && named.length === 1 ? found.indexOf(named[0]) : -1;
}

/** A solution's evidence is its text in each task that it solved. Those that were searched for come first. */
function leanParts({ program, evidence, steps }) {
  const [first, ...others] = evidence.filter((text) => text.includes(":") && text.includes(" "))
    .sort((a, b) => isWanted(b) - isWanted(a));
  const lean = (text) => block("Lean", text, { show: highlighted });
  return [
    !first && /\b(FUNCTION|ARGUMENT)_\d/.test(program) && element("p", "hint", NAMELESS),
    block("Steps", steps.join("\n")), lean(first ?? program),
    others.length && folded(`The same solution in ${counted(others.length, "other task")}`, ...others.map(lean)),
  ];
}

function wordParts({ steps, example, solution, program }) {
  const texts = { Steps: steps.join("\n"), Example: example, Solution: solution, Program: program };
  return Object.entries(texts).map(([label, text]) => block(label, text));
}

function schemaView(schema) {
  const meter = Object.assign(element("meter"), { max: 1, value: schema.activation / (1 + schema.activation) });
  meter.title = `Strength ${schema.activation.toFixed(2)}. It grows with use, and fades without.`;
  const state = schema.archived ? "archived" : schema.pinned ? "pinned" : schema.origin;
  const title = [element("span", "", schema.description), element("i", "", ORIGINS[state] ?? state)];
  const facts = `Used ${counted(schema.uses, "time")}, ${schema.successes} with a checked result · id ${schema.id}`;
  return element("li", state, element(
    "details", "", element("summary", "line", meter, ...title),
    ...(schema.domain === "lean" ? leanParts : wordParts)(schema), element("p", "hint", facts),
  ));
}

export async function browse(offset = 0) {
  browsing?.abort();
  browsing = new AbortController();
  const { query, domain } = search.elements;
  const terms = new URLSearchParams({ query: query.value, offset, ...(domain.value && { domain: domain.value }) });
  try {
    const page = await get(`v1/memory?${terms}`, browsing.signal);
    if (!offset) schemas.replaceChildren();
    schemas.append(...page.schemas.map(schemaView));
    if (!offset) schemas.children[meant(page)]?.firstChild.toggleAttribute("open", true);
    count.textContent = page.total ? `${counted(page.total, "entry", "entries")}, strongest first` : "Nothing matches.";
    more.hidden = schemas.children.length >= page.total;
  } catch (error) {
    if (error.name !== "AbortError") count.textContent = explained(error);
  }
}

keep(search, "memory");
search.addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(browse, TYPING_PAUSE);
});
search.addEventListener("submit", (event) => event.preventDefault());
more.addEventListener("click", () => browse(schemas.children.length));
