// The work in plain words: the steps that are done, and what is going on now.

import { withoutAdvice } from "./advice.js";
import { block, element } from "./elements.js";
import { withMaths } from "./maths.js";

const TITLES = await (await fetch("page/titles.json")).json();
const WRITING = {
  reason: "Reasoning", program: "Program", planner: "Plan", generator: "Draft", verifier: "Review",
};
const STATES = {
  working: "Working",
  queued: "Waiting for other requests to finish",
  loading: "Getting the model, the memory or Lean ready",
};
const SETUP_ADVICE = "If anything has to be fetched or compiled first, the terminal that runs the server says so.";
const PATIENCE = 15; // reports of loading, which come once a second

export function stepView(step) {
  const time = element("time", "", `${step.seconds.toFixed(1)} s`);
  const title = element("b", "", TITLES[step.name] ?? step.name);
  const summary = withoutAdvice(step.summary);
  const gist = step.details.reply?.replace(/```\w*/g, "") ?? summary;
  const show = (text) => (step.name === "reason" ? withMaths(text) : [text]);
  const head = element("summary", "line", time, title, element("span", "", ...show(gist)));
  const texts = { ...(step.details.reply && { call: step.summary }), ...step.details };
  const blocks = Object.entries(texts).map(([label, text]) => block(label.replaceAll("_", " "), text, { show }));
  if (!blocks.length) blocks.push(block("summary", summary));
  return element("li", "", element("details", "", head, ...blocks));
}

/** What stands in for a result until it comes. A screen reader is told the state, and spared the rest. */
export function progress() {
  const [state, clock, drafts] = [element("span", "", STATES.working), element("span"), element("div")];
  clock.ariaLive = drafts.ariaLive = "off";
  const started = Date.now();
  const ticking = setInterval(() => { clock.textContent = ` ${Math.round((Date.now() - started) / 1000)} s`; }, 1000);
  const open = new Map();
  const advice = element("p", "hint", SETUP_ADVICE);
  advice.hidden = true;
  let loadingPulses = 0;

  function say(name) {
    loadingPulses = name === "loading" ? loadingPulses + 1 : 0;
    advice.hidden = loadingPulses < PATIENCE;
    if (state.textContent !== STATES[name]) state.textContent = STATES[name];
  }

  function write({ name, text, continues }) {
    if (!open.has(name)) {
      open.set(name, element("pre", "draft"));
      const label = element("h3", "", `${WRITING[name] ?? "Reply"}, not yet checked`);
      drafts.append(element("div", "block", label, open.get(name)));
    }
    const draft = open.get(name);
    draft.textContent = (continues ? draft.textContent : "") + text;
    draft.scrollTop = draft.scrollHeight;
    say("working");
  }

  return {
    view: element("div", "card progress", element("p", "working", state, "…", clock), advice, drafts),
    write,
    wait: (event) => say(event.state),
    end: () => clearInterval(ticking),
  };
}
