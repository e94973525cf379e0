// What a backslash and a name stand for in the editor.

const NAMES = {
  "→": "to r -> imp", "←": "l <- gets", "↔": "iff lr <->", "↦": "mapsto", "↑": "u", "∀": "all forall",
  "∃": "ex exists", "∧": "and", "∨": "or", "¬": "not neg n", "≤": "le <=", "≥": "ge >=", "≠": "ne", "≈": "approx",
  "≡": "equiv ==", "∈": "in mem", "∉": "notin nin", "⊆": "sub subseteq", "⊂": "ssub", "∪": "cup union",
  "∩": "cap inter", "∅": "empty", "×": "x times", "∘": "o comp circ", "·": ". cdot", "∣": "| dvd mid", "⊕": "oplus",
  "⟨": "< langle", "⟩": "> rangle", "⦃": "{{", "⦄": "}}", "‹": "f<", "›": "f>", "▸": "t", "⊢": "|- vdash",
  "⊤": "top", "⊥": "bot", "∑": "sum", "∏": "prod", "⁻¹": "inv -1", "ℕ": "N nat", "ℤ": "Z int", "ℚ": "Q", "ℝ": "R",
  "α": "a alpha", "β": "b beta", "γ": "g gamma", "δ": "delta", "ε": "e epsilon", "θ": "theta", "λ": "fun lam lambda",
  "μ": "m mu", "π": "pi", "ρ": "rho", "σ": "s sigma", "τ": "tau", "φ": "phi", "ψ": "psi", "ω": "omega",
  "Γ": "G Gamma", "Σ": "S Sigma", "Π": "P Pi",
  ...Object.fromEntries([..."₀₁₂₃₄₅₆₇₈₉"].map((symbol, digit) => [symbol, `${digit} _${digit}`])),
};
const SYMBOLS = new Map(
  Object.entries(NAMES).flatMap(([symbol, names]) => names.split(" ").map((name) => [name, symbol])),
);

const mayGoOn = (typed) => [...SYMBOLS.keys()].some((name) => name !== typed && name.startsWith(typed));

/**
 * What to put for the characters typed after a backslash, if anything yet. A name that could go on, as `to` could to
 * `top`, waits for the next character, unless the typing `isOver`.
 */
export function expansion(typed, isOver) {
  if (!isOver && mayGoOn(typed)) return null;
  if (SYMBOLS.has(typed)) return SYMBOLS.get(typed);
  const name = typed.slice(0, -1);
  return SYMBOLS.has(name) && !isOver ? SYMBOLS.get(name) + typed.at(-1) : null;
}
