// What a backslash and a name stand for. The table is Lean's own, and it is read as Lean's editor reads it.

const table = await (await fetch("page/vendor/abbreviations.json")).json();
const NAMES = Object.keys(table).sort((a, b) => a.length - b.length);
const CURSOR = "$CURSOR";

/** The names that begin so, shortest first. */
export const namesFrom = (typed) => NAMES.filter((name) => name.startsWith(typed));

/** The symbol for a name or the start of one, as the text before the cursor and any after it. */
export function symbolFor(typed) {
  return typed ? table[namesFrom(typed)[0]]?.split(CURSOR) : undefined;
}
