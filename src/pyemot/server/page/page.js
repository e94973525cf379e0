// Whatever a user or a model wrote goes into the page as text nodes, never as markup.

const TONES = {
  verified: "good", agreed: "good", replayed: "good",
  refined: "doubt", unchecked: "doubt", unproved: "doubt", timeout: "doubt", stopped: "doubt",
};

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter(Boolean));
  return node;
}

const badge = (status) => element("span", `badge ${TONES[status] ?? "bad"}`, status);
const notice = (status, text) => element("div", "card", element("p", "", badge(status), text));

function block(label, text) {
  if (!text) return null;
  const copy = navigator.clipboard && element("button", "quiet copy", "Copy");
  copy?.addEventListener("click", async () => {
    await navigator.clipboard.writeText(text);
    copy.textContent = "Copied";
  });
  return element("div", "block", element("div", "label", element("h3", "", label), copy), element("pre", "", text));
}

// The server

const keyForm = document.querySelector("#key");

async function call(path, options = {}) {
  const headers = { "Content-Type": "application/json" };
  if (sessionStorage.key) headers.Authorization = `Bearer ${sessionStorage.key}`;
  const response = await fetch(path, { ...options, headers }).catch((error) => {
    throw error.name === "AbortError" ? error : new Error("The server cannot be reached. Is it still running?");
  });
  keyForm.hidden = response.status !== 401;
  if (!response.ok) throw new Error((await response.json()).error.message);
  return response;
}

async function* events(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const blocks = (rest + chunk.value).split("\n\n");
    rest = blocks.pop();
    for (const text of blocks) {
      const found = text.match(/^event: (\w+)\ndata: (.*)$/s);
      if (found) yield [found[1], JSON.parse(found[2])];
    }
  }
}

// Asking and proving

function stepView(step) {
  const time = element("time", "", `${step.seconds.toFixed(1)} s`);
  const head = element("summary", "", time, element("b", "", step.name), element("span", "", step.summary));
  const details = Object.entries(step.details).map(([label, text]) => block(label.replaceAll("_", " "), text));
  return element("li", "", element("details", "", head, ...(details.length ? details : [block("summary", step.summary)])));
}

function cost(record) {
  const calls = `${record.model_calls} model call${record.model_calls === 1 ? "" : "s"}`;
  const facts = [`${record.seconds.toFixed(1)} s`, calls, record.lean_version && `Lean ${record.lean_version}`];
  return element("p", "hint", facts.filter(Boolean).join(" · "));
}

function withUnit({ answer, unit }) {
  if (/^[$€£¥₹]/.test(unit)) return answer.replace(/^-?/, (sign) => sign + unit[0]) + unit.slice(1);
  return /^([%°]( |$)|$)/.test(unit) ? answer + unit : `${answer} ${unit}`;
}

function answerView(record) {
  return element(
    "div", "card",
    element("p", "answer", withUnit(record) || "No answer"),
    element("p", "", badge(record.status), record.check),
    block("Reasoning", record.reasoning), block("Program", record.program), cost(record),
  );
}

function proofView(record) {
  const short = record.partial_text ? "Only some goals were proved." : "Nothing was proved.";
  const verdict = record.status === "verified" ? `Lean accepts it. Found by ${record.method}.` : short;
  const goals = record.goals?.length > 1 ? record.goals : [];
  return element(
    "div", "card",
    element("p", "", badge(record.status), record.status === "refuted" ? "Lean confirms a counterexample." : verdict),
    ...(record.notes ?? []).map((note) => element("p", "", note)),
    ...goals.map((goal) => element("p", "", badge(goal.status), `${goal.name}, line ${goal.line}. ${goal.reason ?? ""}`)),
    block("Left to prove", (record.goals ?? []).flatMap((goal) => goal.open_goals ?? []).join("\n\n")),
    block("Why", record.reason), block("Best code, not proved", record.unproved_code),
    block("Finished file", record.text), block("Partly finished file", record.partial_text), cost(record),
  );
}

function wire(view, path, bodyOf, resultView) {
  const [form, start, stop, result, steps] = ["form", ".start", ".stop", ".result", ".steps"].map(
    (selector) => view.querySelector(selector),
  );
  let running = null;

  async function follow(signal) {
    const body = JSON.stringify({ ...bodyOf(form.elements), stream: true });
    for await (const [name, data] of events(await call(path, { method: "POST", body, signal }))) {
      if (name === "step") steps.append(stepView(data));
      else return name === "result" ? resultView(data) : notice("error", data.error.message);
    }
    throw new Error("The connection ended before the result.");
  }

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (running) return;
    running = new AbortController();
    [start.disabled, stop.hidden] = [true, false];
    steps.replaceChildren();
    result.replaceChildren(element("p", "working", "Working. A first run downloads what it needs, which takes minutes."));
    const ending = await follow(running.signal).catch((error) =>
      error.name === "AbortError" ? notice("stopped", "The work was cancelled.") : notice("error", error.message));
    result.replaceChildren(ending);
    [start.disabled, stop.hidden, running] = [false, true, null];
  });
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });
  stop.addEventListener("click", () => running?.abort());

  const [text, example] = [form.querySelector("textarea"), form.querySelector(".example")];
  text.addEventListener("input", () => { example.hidden = text.value !== ""; });
  example.addEventListener("click", () => {
    [text.value, example.hidden] = [text.placeholder, true];
    start.focus();
  });
}

wire(document.querySelector("#ask-view"), "v1/solve", (fields) => ({ question: fields.question.value }), answerView);
wire(document.querySelector("#prove-view"), "v1/prove", (fields) => ({
  task: fields.task.value,
  description: fields.description.value,
  tests: fields.tests.value,
  use_model: fields.use_model.checked,
  budget: Number(fields.budget.value),
}), proofView);

// The memory

const memory = document.querySelector("#memory-view");
const [search, count, schemas, more] = ["form", ".count", ".schemas", ".more"].map((name) => memory.querySelector(name));
let browsing = null;

function schemaView(schema) {
  const meter = Object.assign(element("meter"), { max: 1, value: schema.activation / (1 + schema.activation) });
  meter.title = `Activation ${schema.activation.toFixed(2)}`;
  const state = schema.archived ? "archived" : schema.pinned ? "pinned" : schema.origin;
  const facts = `${schema.id} · ${schema.domain} ${schema.kind} · activation ${schema.activation.toFixed(2)}`
    + ` · recalled ${schema.uses}, of which ${schema.successes} checked`;
  const head = element("summary", "", meter, element("span", "", schema.description), element("i", "", state));
  return element("li", state, element(
    "details", "", head, element("p", "hint", facts),
    block("Steps", schema.steps.join("\n")), block("Example", schema.example),
    block("Solution", schema.solution), block("Program", schema.program),
  ));
}

async function browse(offset = 0) {
  browsing?.abort();
  browsing = new AbortController();
  const { query, domain } = search.elements;
  const terms = new URLSearchParams({ query: query.value, offset, ...(domain.value && { domain: domain.value }) });
  try {
    const page = await (await call(`v1/memory?${terms}`, { signal: browsing.signal })).json();
    if (!offset) schemas.replaceChildren();
    schemas.append(...page.schemas.map(schemaView));
    count.textContent = `${page.total.toLocaleString("en")} schema${page.total === 1 ? "" : "s"}, most active first`;
    more.hidden = schemas.children.length >= page.total;
  } catch (error) {
    if (error.name !== "AbortError") count.textContent = error.message;
  }
}

let typing = null;
search.addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(browse, 200);
});
search.addEventListener("submit", (event) => event.preventDefault());
more.addEventListener("click", () => browse(schemas.children.length));

// The views

function show() {
  const links = [...document.querySelectorAll("nav a")];
  const current = links.find((link) => link.hash === location.hash) ?? links[0];
  for (const link of links) {
    link.ariaCurrent = link === current ? "page" : null;
    document.querySelector(`${link.hash}-view`).hidden = link !== current;
  }
  if (!memory.hidden) browse();
  else call("v1/models").catch(() => {}); // only to learn whether a key is needed
}

keyForm.addEventListener("submit", (event) => {
  event.preventDefault();
  sessionStorage.key = keyForm.querySelector("input").value.trim();
  keyForm.reset();
  keyForm.querySelector("label").textContent = "That key was not accepted";
  keyForm.hidden = true;
  show();
});
addEventListener("hashchange", show);
show();
