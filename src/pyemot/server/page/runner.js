// Sends a view's form, and shows the work and then its result.

import { explained, follow } from "./api.js";
import { notice } from "./elements.js";
import { progress, stepView } from "./steps.js";

/** `requestOf` reads the form's fields. `resultView` is given the record and the request that it answers. */
export function runner(view, path, requestOf, resultView) {
  const [form, start, stop, result, steps] = ["form", ".start", ".stop", ".result", ".steps"].map(
    (selector) => view.querySelector(selector),
  );
  let running = null;
  let hasTyped = false;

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
    steps.replaceChildren();
    show(working.view);
    try {
      const request = requestOf(form.elements);
      return resultView(await follow(path, request, listeners, running.signal), request);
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
  form.addEventListener("input", () => { hasTyped = true; });
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });
  stop.addEventListener("click", () => running?.abort());
}
