module
public import Emot.Library.Roles
public import Emot.Library.Tentative
/- What is known of the first or last thing with a property. -/
public section
namespace Emot.Library
set_option linter.deprecated false

tentatively

@[emot_lemma, emot_opaque]
theorem first_index_cases {n : Nat} {p : Nat → Bool} {r} (h : (List.range n).find? p = r) :
    (r = none ∧ ∀ i, i < n → ¬p i) ∨ ∃ k, r = some k ∧ k < n ∧ p k ∧ ∀ i, i < k → ¬p i := by
  cases r with
  | none => simpa using h
  | some k => simp at h; simp_all

@[emot_lemma, emot_opaque]
theorem last_index_cases {n : Nat} {p : Nat → Bool} {r} (h : (List.range n).reverse.find? p = r) :
    (r = none ∧ ∀ i, i < n → ¬p i) ∨
      ∃ k, r = some k ∧ k < n ∧ p k ∧ ∀ i, k < i → i < n → ¬p i := by
  induction n with
  | zero => simp_all
  | succ n ih => simp only [List.range_succ, List.reverse_append] at h; grind

@[emot_lemma, emot_opaque]
theorem first_int_cases {lo : Int} {n : Nat} {p : Int → Bool} {r}
    (h : ((List.range n).map fun k : Nat => lo + k).find? p = r) :
    (r = none ∧ ∀ i, lo ≤ i → i < lo + n → ¬p i) ∨
      ∃ k, r = some k ∧ lo ≤ k ∧ k < lo + n ∧ p k ∧ ∀ i, lo ≤ i → i < k → ¬p i := by
  induction n generalizing r with
  | zero => simp at h; grind
  | succ n ih =>
    rw [List.range_succ, List.map_append, List.find?_append] at h
    rcases ih rfl with ⟨e, _⟩ | ⟨k, e, _⟩ <;> rw [e] at h <;> simp at h <;> grind

@[emot_lemma, emot_opaque]
theorem last_int_cases {lo : Int} {n : Nat} {p : Int → Bool} {r}
    (h : ((List.range n).map fun k : Nat => lo + k).reverse.find? p = r) :
    (r = none ∧ ∀ i, lo ≤ i → i < lo + n → ¬p i) ∨
      ∃ k, r = some k ∧ lo ≤ k ∧ k < lo + n ∧ p k ∧ ∀ i, k < i → i < lo + n → ¬p i := by
  induction n with
  | zero => simp at h; grind
  | succ n ih =>
    simp only [List.range_succ, List.map_append, List.reverse_append, List.map_cons, List.map_nil,
      List.reverse_singleton, List.singleton_append, List.find?_cons] at h
    split at h
    · grind
    · have := ih h; clear ih h; grind

@[emot_lemma, emot_opaque]
theorem first_match_cases {α} [Inhabited α] {l : List α} {p : α → Bool} {r} (h : l.find? p = r) :
    (r = none ∧ ∀ x ∈ l, ¬p x) ∨ ∃ x, r = some x ∧ x ∈ l ∧ p x ∧
      ∃ k, k < l.length ∧ l[k]! = x ∧ ∀ i, i < k → ¬p l[i]! := by
  cases r with
  | none => simpa using h
  | some x =>
    obtain ⟨_, k, _, _, _⟩ := List.find?_eq_some_iff_getElem.1 h
    exact .inr ⟨x, rfl, by grind, by grind, k, by grind⟩

@[emot_lemma, emot_opaque]
theorem first_position_cases {α} [Inhabited α] {l : List α} {p : α → Bool} {r} (h : l.findIdx? p = r) :
    (r = none ∧ ∀ x ∈ l, ¬p x) ∨ ∃ k, r = some k ∧ k < l.length ∧ p l[k]! ∧ ∀ i, i < k → ¬p l[i]! := by
  cases r with
  | none => simpa using h
  | some k =>
    obtain ⟨_, _, _⟩ := List.findIdx?_eq_some_iff_getElem.1 h
    exact .inr ⟨k, by grind⟩

end_tentatively

end Emot.Library
