// The view of the memory: searching it, and adding, changing and erasing.

import { act, withButtons } from "./advice.js";
import { explained, get, send } from "./api.js";
import { button, counted, element } from "./elements.js";
import { facesOf, isRule } from "./entries.js";
import { keep } from "./forms.js";

const TYPING_PAUSE = 200; // milliseconds

const view = document.querySelector("#memory-view");
const [search, rule, said, count, schemas, more] = ["[role=search]", ".rule", ".said", ".count", ".schemas", ".more"]
  .map((selector) => view.querySelector(selector));
let browsing = null;
let typing = null;
let loaded = 0;

function isWanted(text) {
  return search.elements.query.value.toLowerCase().split(/\s+/).every((word) => text.toLowerCase().includes(word));
}

/** `work` gives the sentence to show. */
async function change(work) {
  try {
    said.replaceChildren(...withButtons(await work(), (remark) => change(() => `That is done. ${remark}`)));
    await browse();
  } catch (error) {
    said.textContent = explained(error);
  }
  said.scrollIntoView({ block: "nearest" });
}

const add = (description) => send("POST", "v1/memory", { description });
const erase = ({ id }) => send("DELETE", `v1/memory/${encodeURIComponent(id)}`);

function ruleEditor(schema, cancel) {
  const field = Object.assign(element("input"), { type: "text", value: schema.description, required: true });
  field.ariaLabel = "The rule";
  const form = element("form", "row", field, element("button", "", "Save"), button("quiet", "Cancel", cancel));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    change(async () => {
      if ((await add(field.value)).id !== schema.id) await erase(schema); // the new one first, so that none is lost
      return "The rule was changed.";
    });
  });
  return form;
}

function eraser(schema, cancel) {
  const confirmed = () => change(async () => {
    const { erased, traces, unreached, retracted } = await erase(schema);
    const gone = `${counted(erased.length, "entry", "entries")} and ${counted(traces, "trace")}`;
    const archived = retracted.length ? " What was learnt under the rule is archived." : "";
    return `Erased ${gone}.${archived} Out of reach: ${unreached.join("; ")}.`;
  });
  const question = element("span", "", "Erase it, with the traces that quote it?");
  const choices = [button("danger", "Erase for good", confirmed), button("quiet", "Cancel", cancel)];
  return element("div", "row", question, ...choices);
}

function actionsOn(schema) {
  const place = element("div", "actions");
  function open(part) {
    place.replaceChildren(part(schema, offer));
    place.querySelector("input, .quiet").focus();
  }
  function offer() {
    const restore = () => change(async () => `It is in use again. ${(await act("restore", schema.id)).remark}`);
    place.replaceChildren(element(
      "div", "row",
      schema.archived && button("quiet", "Restore", restore),
      isRule(schema) && button("quiet", "Change", () => open(ruleEditor)),
      schema.origin !== "starter" && button("quiet", "Erase", () => open(eraser)),
    ));
  }
  if (schema.origin !== "starter" || schema.archived) offer();
  return place;
}

function itemsOf(schema) {
  const faces = facesOf(schema);
  const wanted = faces.filter(({ text = "" }) => isWanted(text));
  return (wanted.length ? wanted : faces).map(({ title, kind, parts }) => {
    const head = element("summary", "line", element("span", "", title), element("i", "", kind));
    const item = element("li", schema.archived ? "archived" : schema.origin);
    item.append(element("details", "", head, ...parts, actionsOn(schema)));
    return Object.assign(item, { isNamed: schema.kind === "solution" && isWanted(title) });
  });
}

/** Opens the one entry that was plainly meant: the only match, or the only Lean solution of that name. */
function openMeant() {
  const items = [...schemas.children];
  const meant = items.length === 1 ? items : items.filter((item) => item.isNamed);
  if (search.elements.query.value && meant.length === 1) meant[0].firstChild.open = true;
}

export async function browse(offset = 0) {
  browsing?.abort();
  browsing = new AbortController();
  const { query, domain } = search.elements;
  const terms = new URLSearchParams({ query: query.value, offset, ...(domain.value && { domain: domain.value }) });
  try {
    const page = await get(`v1/memory?${terms}&yours_first=true`, browsing.signal);
    if (!offset) schemas.replaceChildren();
    schemas.append(...page.schemas.flatMap(itemsOf));
    loaded = offset + page.schemas.length;
    openMeant();
    const total = counted(page.total - loaded + schemas.children.length, "entry", "entries");
    count.textContent = page.total ? `${total}: yours first, then the most useful` : "Nothing matches.";
    more.hidden = loaded >= page.total;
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
more.addEventListener("click", () => browse(loaded));
rule.addEventListener("submit", (event) => {
  event.preventDefault();
  change(async () => {
    const { remark } = await add(rule.elements.description.value);
    rule.reset();
    return `The rule was added. ${remark || "It is given to the model with every question that it bears on."}`;
  });
});
