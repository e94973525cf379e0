module
public import Emot.Library.Roles
public import Emot.Library.Tentative
/- What is known of lists that are sorted, filtered, mapped or tabulated. -/
public section
namespace Emot.Library
set_option linter.deprecated false

tentatively

@[emot_lemma, emot_opaque]
theorem merge_sort_spec {α} {le : α → α → Prop} [∀ a b, Decidable (le a b)] {l r : List α}
    (h : l.mergeSort (fun a b => le a b) = r)
    (order : ∀ x y z, (le x y → le y z → le x z) ∧ (le x y ∨ le y x)) :
    r.Pairwise le ∧ r.Perm l ∧ l.Perm r ∧ r.length = l.length ∧ (∀ x, x ∈ r ↔ x ∈ l) ∧
      (r.Nodup ↔ l.Nodup) := by
  have p : r.Perm l := h ▸ List.mergeSort_perm ..
  refine ⟨?_, p, p.symm, p.length_eq, fun _ => p.mem_iff, p.nodup_iff⟩
  simpa [h] using List.pairwise_mergeSort (le := fun a b => le a b)
    (fun x y z => by simpa using (order x y z).1) (fun x y => by simpa using (order x y x).2) l

@[emot_lemma, emot_opaque]
theorem erase_dups_spec {α} [BEq α] [LawfulBEq α] {l r : List α} (h : l.eraseDups = r) :
    (∀ x, x ∈ r ↔ x ∈ l) ∧ r.Nodup ∧ r.Sublist l ∧ (∀ x ∈ r, r.count x = 1) ∧
      r.Pairwise (fun a b => l.idxOf a < l.idxOf b) := by
  have order (p : α → Bool) (l : List α) (a b : α) (ha : p a) (hb : p b) :
      (l.filter p).idxOf a < (l.filter p).idxOf b → l.idxOf a < l.idxOf b := by
    induction l <;> grind
  have key (n : Nat) : ∀ l : List α, l.length ≤ n →
      l.eraseDups.Sublist l ∧ l.eraseDups.Pairwise (fun a b => l.idxOf a < l.idxOf b) := by
    induction n with
    | zero => simp
    | succ n ih =>
      rintro (_ | ⟨a, l⟩) size
      · simp
      obtain ⟨sub, sorted⟩ := ih (l.filter (!· == a)) (by grind)
      rw [List.eraseDups_cons]
      refine ⟨(sub.trans List.filter_sublist).cons_cons a, .cons ?_ (sorted.imp_of_mem ?_)⟩
      · simp; grind
      · intro x y hx hy; have := order (!· == a) l x y; simp at hx hy; grind
  obtain ⟨sub, sorted⟩ := key _ l (Nat.le_refl _)
  subst h
  have distinct : l.eraseDups.Nodup := sorted.imp (by grind)
  exact ⟨by simp, distinct, sub, fun x hx => by simp only [distinct.count, hx, if_true], sorted⟩

@[emot_lemma, emot_familiar]
theorem filter_spec {α} {p : α → Bool} {l r : List α} (h : l.filter p = r) :
    (∀ x, x ∈ r ↔ x ∈ l ∧ p x) ∧ r.Sublist l ∧ r.length = l.countP p ∧ r.length ≤ l.length := by
  subst h; simp [List.countP_eq_length_filter, List.length_filter_le]

@[emot_lemma, emot_table]
theorem tabulate_array_spec {α} [Inhabited α] {n : Nat} {f : Nat → α} {r} (h : (Array.range n).map f = r) :
    r.size = n ∧ ∀ i, i < n → r[i]! = f i := by
  subst h; exact ⟨by simp, fun i h => by simp [h]⟩

@[emot_lemma, emot_table]
theorem tabulate_list_spec {α} [Inhabited α] {n : Nat} {f : Nat → α} {r} (h : (List.range n).map f = r) :
    r.length = n ∧ ∀ i, i < n → r[i]! = f i := by
  subst h; exact ⟨by simp, fun i h => by simp [h]⟩

@[emot_lemma, emot_familiar]
theorem map_array_spec {α β} [Inhabited α] [Inhabited β] {a : Array α} {f : α → β} {r} (h : a.map f = r) :
    r.size = a.size ∧ ∀ i, i < a.size → r[i]! = f a[i]! := by
  subst h; exact ⟨by simp, fun i h => by simp [h]⟩

@[emot_lemma, emot_familiar]
theorem map_list_spec {α β} [Inhabited α] [Inhabited β] {l : List α} {f : α → β} {r} (h : l.map f = r) :
    r.length = l.length ∧ ∀ i, i < l.length → r[i]! = f l[i]! := by
  subst h; exact ⟨by simp, fun i h => by simp [h]⟩

@[emot_lemma, emot_familiar]
theorem sum_bounds_members {l : List Nat} {r} (h : l.sum = r) : ∀ x ∈ l, x ≤ r := by
  induction l generalizing r <;> grind

@[emot_lemma, emot_apply]
theorem filter_lengths_add {α} {p q : α → Bool} {l : List α} (h : ∀ x, q x = !p x) :
    (l.filter p).length + (l.filter q).length = l.length := by
  induction l <;> grind

@[emot_lemma, emot_apply]
theorem filters_perm {α} {p q : α → Bool} {l : List α} (h : ∀ x, q x = !p x) :
    (l.filter p ++ l.filter q).Perm l := by
  rw [funext h]; exact List.filter_append_perm p l

@[emot_lemma, emot_apply]
theorem perm_filters {α} {p q : α → Bool} {l : List α} (h : ∀ x, q x = !p x) :
    l.Perm (l.filter p ++ l.filter q) := (filters_perm h).symm

@[emot_lemma]
theorem pigeonhole {α} {l m : List α} (distinct : l.Nodup) (h : ∀ x ∈ l, x ∈ m) : l.length ≤ m.length := by
  induction l generalizing m with
  | nil => simp
  | cons a l ih =>
    obtain ⟨s, t, rfl⟩ := List.append_of_mem (h a (by simp))
    have := ih (m := s ++ t) (by grind) (by grind)
    grind

@[emot_lemma]
theorem snoc_induction {α} {motive : List α → Prop} (nil : motive [])
    (snoc : ∀ l x, motive l → motive (l ++ [x])) (l : List α) : motive l := by
  rw [← l.reverse_reverse]
  induction l.reverse with
  | nil => exact nil
  | cons x l ih => simpa using snoc _ x ih

end_tentatively

end Emot.Library
