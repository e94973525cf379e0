module
public import Emot.Library.Roles
public import Emot.Library.Tentative
/- What is known of the greatest, least or best element. -/
public section
namespace Emot.Library
set_option linter.deprecated false

tentatively

@[emot_lemma, emot_opaque]
theorem greatest_cases {α} [Max α] [LE α] [Std.IsLinearOrder α] [Std.LawfulOrderMax α] {l : List α} {r}
    (h : l.max? = r) : (r = none ∧ l = []) ∨ ∃ m, r = some m ∧ m ∈ l ∧ ∀ x ∈ l, x ≤ m := by
  cases r with
  | none => simpa using h
  | some m => simpa using List.max?_eq_some_iff.1 h

@[emot_lemma, emot_opaque]
theorem least_cases {α} [Min α] [LE α] [Std.IsLinearOrder α] [Std.LawfulOrderMin α] {l : List α} {r}
    (h : l.min? = r) : (r = none ∧ l = []) ∨ ∃ m, r = some m ∧ m ∈ l ∧ ∀ x ∈ l, m ≤ x := by
  cases r with
  | none => simpa using h
  | some m => simpa using List.min?_eq_some_iff.1 h

@[emot_lemma, emot_opaque]
theorem fold_best_spec {α} {worse : α → α → Prop} [∀ a b, Decidable (worse a b)] {l : List α} {a r}
    (h : l.foldl (fun b x => if worse b x then x else b) a = r)
    (order : ∀ x y z, ¬worse x x ∧ (worse x y → worse y z → worse x z) ∧
      (worse x z → worse x y ∨ worse y z)) :
    (r = a ∨ r ∈ l) ∧ ¬worse r a ∧ (∀ x ∈ l, ¬worse r x) ∧
      (a :: l).find? (fun x => ¬worse x r) = some r := by
  induction l generalizing a with
  | nil => have := order a a a; simp_all
  | cons x l ih =>
    have := ih h
    have := order r a x; have := order r x a; have := order a x r; have := order x a r
    clear ih order h; grind

@[emot_lemma, emot_opaque]
theorem best_element_cases {α} {worse : α → α → Prop} [∀ a b, Decidable (worse a b)] {l : List α} {d r}
    (h : l.foldl (fun b x => if worse b x then x else b) (l.headD d) = r)
    (order : ∀ x y z, ¬worse x x ∧ (worse x y → worse y z → worse x z) ∧
      (worse x z → worse x y ∨ worse y z)) :
    (d = r ∧ l = []) ∨ ∃ k, k = r ∧ k ∈ l ∧ (∀ x ∈ l, ¬worse k x) ∧
      ∀ p : α → Bool, p k → (∀ x, p x → ¬worse x k) → (l.filter p).head? = some k := by
  obtain ⟨mem, _, best, first⟩ := fold_best_spec h order
  cases l with
  | nil => exact .inl ⟨h, rfl⟩
  | cons a l =>
    refine .inr ⟨r, rfl, by simpa using mem, best, fun p _ _ => ?_⟩
    have : (a :: l).find? (fun x => ¬worse x r) = some r := by grind
    obtain ⟨_, as, bs, e, _⟩ := List.find?_eq_some_iff_append.1 this
    rw [List.head?_filter]
    exact List.find?_eq_some_iff_append.2 ⟨‹p r = true›, as, bs, e, by grind⟩

@[emot_lemma, emot_opaque]
theorem best_index_spec {worse : Nat → Nat → Prop} [∀ a b, Decidable (worse a b)] {n r : Nat}
    (h : (List.range n).foldl (fun b x => if worse b x then x else b) 0 = r)
    (order : ∀ x y z, ¬worse x x ∧ (worse x y → worse y z → worse x z) ∧
      (worse x z → worse x y ∨ worse y z)) :
    (r < n ∨ r = 0) ∧ (∀ i, i < n → ¬worse r i) ∧ ∀ i, i < r → worse i r := by
  obtain ⟨mem, _, best, first⟩ := fold_best_spec h order
  refine ⟨by grind, by simpa using best, ?_⟩
  rw [List.find?_cons] at first
  split at first <;> simp at first <;> grind

@[emot_lemma, emot_opaque]
theorem fold_max_spec {α} [Max α] [LE α] [Std.IsLinearOrder α] [Std.LawfulOrderMax α] {l : List α} {a r}
    (h : l.foldl max a = r) : (r = a ∨ r ∈ l) ∧ a ≤ r ∧ ∀ x ∈ l, x ≤ r := by
  simpa using (List.max?_eq_some_iff (xs := a :: l)).1 (congrArg some h)

@[emot_lemma, emot_opaque]
theorem fold_min_spec {α} [Min α] [LE α] [Std.IsLinearOrder α] [Std.LawfulOrderMin α] {l : List α} {a r}
    (h : l.foldl min a = r) : (r = a ∨ r ∈ l) ∧ r ≤ a ∧ ∀ x ∈ l, r ≤ x := by
  simpa using (List.min?_eq_some_iff (xs := a :: l)).1 (congrArg some h)

end_tentatively

end Emot.Library
