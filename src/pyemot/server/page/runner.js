// Sends a view's form, and shows the work and then its result.

import { explained, follow } from "./api.js";
import { element, folded, notice } from "./elements.js";
import { progress, stepView } from "./steps.js";

const OUTDATED = "The text has changed since the last result.";

/**
 * `requestOf` reads the form's fields. `resultView` is given the record and the request that it answers. A result is
 * put away while any of the fields named in `subject` differs from what was sent.
 */
export function runner(view, path, requestOf, resultView, subject) {
  const [form, start, stop, result, steps] = ["form", ".start", ".stop", ".result", ".steps"].map(
    (selector) => view.querySelector(selector),
  );
  let running = null;
  let hasTyped = false;
  let last = null;

  function dated() {
    const isCurrent = subject.every((name) => form.elements[name].value === last.request[name]);
    steps.hidden = !isCurrent;
    if (isCurrent) return last.card;
    last.away ??= element("div", "card outdated", element("p", "", OUTDATED), folded("Show that result"));
    last.away.lastChild.append(last.card);
    return last.away;
  }

  function setRunning(controller) {
    running = controller;
    start.ariaDisabled = Boolean(running); // a disabled button would lose the focus
    if (document.activeElement === stop) start.focus();
    stop.hidden = !running;
  }

  /** Scrolls no further than it must, and never away from someone who is typing. */
  function show(content) {
    result.replaceChildren(content);
    if (hasTyped) return;
    const buttons = start.parentElement;
    const fits = result.getBoundingClientRect().bottom - buttons.getBoundingClientRect().top < innerHeight;
    if (fits) result.scrollIntoView({ block: "nearest" });
    else buttons.scrollIntoView({ block: "start" });
  }

  async function run() {
    const working = progress();
    const listeners = {
      text: working.write,
      state: working.wait,
      step(step) {
        working.wait({ state: "working" });
        steps.append(stepView(step));
      },
    };
    last = null;
    steps.hidden = false;
    steps.replaceChildren();
    show(working.view);
    try {
      const request = requestOf(form.elements);
      last = { request, card: resultView(await follow(path, request, listeners, running.signal), request) };
      return dated();
    } catch (error) {
      if (error.name === "AbortError") return notice("stopped", "The work was cancelled.");
      return notice("error", explained(error));
    } finally {
      working.end();
    }
  }

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (running) return;
    hasTyped = false;
    setRunning(new AbortController());
    const ending = await run();
    setRunning(null);
    show(ending);
  });
  form.addEventListener("input", () => {
    hasTyped = true;
    const card = last && dated();
    if (card && card !== result.firstChild) result.replaceChildren(card);
  });
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });
  stop.addEventListener("click", () => running?.abort());
}
