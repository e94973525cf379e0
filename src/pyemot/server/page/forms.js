// Keeps what is typed for as long as the tab lives, and offers an example that never replaces it.

/** `changed` is called now, with the fields restored, and after every edit. */
export function keep(form, name, changed = () => {}) {
  const fields = [...form.elements].filter((field) => field.name);
  const property = (field) => (field.type === "checkbox" ? "checked" : "value");
  const saved = JSON.parse(sessionStorage.getItem(name)) ?? {};
  for (const field of fields.filter((each) => each.name in saved)) {
    field[property(field)] = saved[field.name];
    field.dispatchEvent(new Event("input"));
  }
  form.addEventListener("input", () => {
    changed();
    const values = fields.map((field) => [field.name, field[property(field)]]);
    sessionStorage.setItem(name, JSON.stringify(Object.fromEntries(values)));
  });
  changed();
}

export function offerExample(form, field) {
  const example = form.querySelector(".example");
  const update = () => { example.hidden = field.value.trim() !== ""; };
  field.addEventListener("input", update);
  example.addEventListener("click", () => {
    form.querySelector(".start").focus();
    fill(field, field.placeholder);
  });
  update();
}

export function fill(field, text) {
  field.value = text;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}
