// Shows one view at a time, and asks for the server's key if it has one.

import "./ask.js";
import "./prove.js";
import { get, useKey } from "./api.js";
import { browse } from "./memory.js";

const keyForm = document.querySelector("#key");

function show() {
  const links = [...document.querySelectorAll("nav a")];
  const current = links.find((link) => link.hash === location.hash) ?? links[0];
  for (const link of links) {
    link.ariaCurrent = link === current ? "page" : null;
    document.querySelector(`${link.hash}-view`).hidden = link !== current;
  }
  if (current.hash === "#memory") browse();
  else get("v1/models").catch(() => {}); // only to learn whether a key is needed
}

keyForm.addEventListener("submit", (event) => {
  event.preventDefault();
  useKey(keyForm.querySelector("input").value.trim());
  keyForm.reset();
  keyForm.querySelector("label").textContent = "That key was not accepted";
  keyForm.hidden = true;
  show();
});
// A first click may move the page, and the second of a double click then lands on some other control.
const controlAt = ({ target }) => target.closest("label, button, summary, a");
let pressed = null;
addEventListener("mousedown", (event) => { if (event.detail === 1) pressed = controlAt(event); }, true);
addEventListener("click", (event) => {
  if (event.detail < 2 || controlAt(event) === pressed) return;
  event.preventDefault();
  event.stopPropagation();
}, true);
addEventListener("keyneeded", () => { keyForm.hidden = false; });
addEventListener("hashchange", show);
show();
