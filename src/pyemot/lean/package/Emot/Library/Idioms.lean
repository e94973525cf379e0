module
public import Emot.Library.Roles
public import Emot.Library.Tentative
/- Roundabout ways of saying what Lean's library has a word for. -/
public section
namespace Emot.Library

tentatively

@[emot_lemma, emot_logic]
theorem le_and_ge_iff {a b : Nat} : a ≤ b ∧ b ≤ a ↔ a = b := by omega

attribute [emot_logic] Nat.sub_eq_zero_iff_le Int.sub_eq_zero Nat.pow_eq

@[emot_lemma, emot_logic]
theorem counting_fold {α} {p : α → Prop} {_ : ∀ x, Decidable (p x)} (l : List α) :
    l.foldl (fun n x => if p x then n + 1 else n) 0 = l.countP (p ·) := by
  suffices ∀ start, l.foldl (fun n x => if p x then n + 1 else n) start = start + l.countP (p ·) by simp [this]
  induction l <;> grind

@[emot_lemma, emot_logic]
theorem count_equal {α} [BEq α] [LawfulBEq α] [DecidableEq α] (l : List α) (x : α) :
    l.countP (· = x) = l.count x := by
  induction l <;> grind

@[emot_lemma, emot_quantifiers]
theorem mirror_by_index {α} [Inhabited α] {l : List α} :
    l = l.reverse ↔ ∀ i, i < l.length → l[i]! = l[l.length - 1 - i]! := by
  rw [List.ext_getElem_iff]
  exact ⟨fun ⟨_, h⟩ i _ => by have := h i; grind, fun h => ⟨by simp, fun i _ _ => by have := h i; grind⟩⟩

end_tentatively

end Emot.Library
