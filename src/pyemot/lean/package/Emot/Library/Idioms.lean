import Emot.Library.Roles
import Emot.Library.Tentative
/- Roundabout ways of saying what Lean's library has a word for. -/
namespace Emot.Library

tentatively

@[emot_lemma, emot_logic]
theorem no_difference_iff {a b : Nat} : a - b = 0 ∧ b - a = 0 ↔ a = b := by omega

@[emot_lemma, emot_logic]
theorem no_excess_iff {a b : Nat} : a - b = 0 ∧ b ≤ a ↔ a = b := by omega

@[emot_lemma, emot_logic]
theorem guarded_pred (n : Nat) {_ : Decidable (n = 0)} : (if n = 0 then 0 else n - 1) = n - 1 := by grind

attribute [emot_logic] Int.sub_eq_zero Nat.pow_eq

@[emot_lemma, emot_logic]
theorem counting_fold {α} {p : α → Prop} {_ : ∀ x, Decidable (p x)} (l : List α) :
    l.foldl (fun n x => if p x then n + 1 else n) 0 = l.countP (p ·) := by
  suffices ∀ start, l.foldl (fun n x => if p x then n + 1 else n) start = start + l.countP (p ·) by simp [this]
  induction l <;> grind

@[emot_lemma, emot_logic]
theorem count_equal {α} [BEq α] [LawfulBEq α] [DecidableEq α] (l : List α) (x : α) :
    l.countP (· = x) = l.count x := by
  induction l <;> grind

@[emot_lemma, emot_logic]
theorem unseen_fold {α} [BEq α] [LawfulBEq α] {_ : ∀ (seen : List α) x, Decidable (x ∈ seen)} (l : List α) :
    l.foldl (fun seen x => if x ∈ seen then seen else seen ++ [x]) [] = l.eraseDups := by
  rw [← l.reverse_reverse]
  induction l.reverse with
  | nil => rfl
  | cons x l ih =>
    rw [List.reverse_cons, List.foldl_append, ih, List.eraseDups_append]
    by_cases x ∈ l <;> simp_all [List.removeAll, List.eraseDups_cons]

@[emot_lemma, emot_quantifiers]
theorem mirror_by_index {α} [Inhabited α] {l : List α} :
    l = l.reverse ↔ ∀ i, i < l.length → l[i]! = l[l.length - 1 - i]! := by
  rw [List.ext_getElem_iff]
  exact ⟨fun ⟨_, h⟩ i _ => by have := h i; grind, fun h => ⟨by simp, fun i _ _ => by have := h i; grind⟩⟩

@[emot_lemma, emot_logic]
theorem either_way_iff {c p : Prop} {_ : Decidable c} : (if c then p else ¬p) ↔ (c ↔ p) := by grind

end_tentatively

end Emot.Library
