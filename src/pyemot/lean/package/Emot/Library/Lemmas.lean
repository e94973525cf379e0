import Emot.Library.Tentative
/-
The lemmas behind the schemas, each proved once. A finished proof carries a copy of those that it
names, so they must hold in core Lean with no import. Blank lines separate them.
-/
namespace Emot.Library
set_option linter.deprecated false

tentatively

@[emot_lemma]
theorem first_index_cases {n : Nat} {p : Nat → Bool} {r} (h : (List.range n).find? p = r) :
    (r = none ∧ ∀ i, i < n → ¬p i) ∨ ∃ k, r = some k ∧ k < n ∧ p k ∧ ∀ i, i < k → ¬p i := by
  cases r with
  | none => simpa using h
  | some k => simp at h; simp_all

@[emot_lemma]
theorem last_index_cases {n : Nat} {p : Nat → Bool} {r} (h : (List.range n).reverse.find? p = r) :
    (r = none ∧ ∀ i, i < n → ¬p i) ∨
      ∃ k, r = some k ∧ k < n ∧ p k ∧ ∀ i, k < i → i < n → ¬p i := by
  induction n with
  | zero => simp_all
  | succ n ih => simp only [List.range_succ, List.reverse_append] at h; grind

@[emot_lemma]
theorem first_int_cases {lo : Int} {n : Nat} {p : Int → Bool} {r}
    (h : ((List.range n).map fun k : Nat => lo + k).find? p = r) :
    (r = none ∧ ∀ i, lo ≤ i → i < lo + n → ¬p i) ∨
      ∃ k, r = some k ∧ lo ≤ k ∧ k < lo + n ∧ p k ∧ ∀ i, lo ≤ i → i < k → ¬p i := by
  induction n generalizing r with
  | zero => simp at h; grind
  | succ n ih =>
    rw [List.range_succ, List.map_append, List.find?_append] at h
    rcases ih rfl with ⟨e, _⟩ | ⟨k, e, _⟩ <;> rw [e] at h <;> simp at h <;> grind

@[emot_lemma]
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

@[emot_lemma]
theorem first_match_cases {α} [Inhabited α] {l : List α} {p : α → Bool} {r} (h : l.find? p = r) :
    (r = none ∧ ∀ x ∈ l, ¬p x) ∨ ∃ x, r = some x ∧ x ∈ l ∧ p x ∧
      ∃ k, k < l.length ∧ l[k]! = x ∧ ∀ i, i < k → ¬p l[i]! := by
  cases r with
  | none => simpa using h
  | some x =>
    obtain ⟨_, k, _, _, _⟩ := List.find?_eq_some_iff_getElem.1 h
    exact .inr ⟨x, rfl, by grind, by grind, k, by grind⟩

@[emot_lemma]
theorem first_position_cases {α} [Inhabited α] {l : List α} {p : α → Bool} {r} (h : l.findIdx? p = r) :
    (r = none ∧ ∀ x ∈ l, ¬p x) ∨ ∃ k, r = some k ∧ k < l.length ∧ p l[k]! ∧ ∀ i, i < k → ¬p l[i]! := by
  cases r with
  | none => simpa using h
  | some k =>
    obtain ⟨_, _, _⟩ := List.findIdx?_eq_some_iff_getElem.1 h
    exact .inr ⟨k, by grind⟩

@[emot_lemma]
theorem greatest_cases {α} [Max α] [LE α] [Std.IsLinearOrder α] [Std.LawfulOrderMax α] {l : List α} {r}
    (h : l.max? = r) : (r = none ∧ l = []) ∨ ∃ m, r = some m ∧ m ∈ l ∧ ∀ x ∈ l, x ≤ m := by
  cases r with
  | none => simpa using h
  | some m => simpa using List.max?_eq_some_iff.1 h

@[emot_lemma]
theorem least_cases {α} [Min α] [LE α] [Std.IsLinearOrder α] [Std.LawfulOrderMin α] {l : List α} {r}
    (h : l.min? = r) : (r = none ∧ l = []) ∨ ∃ m, r = some m ∧ m ∈ l ∧ ∀ x ∈ l, m ≤ x := by
  cases r with
  | none => simpa using h
  | some m => simpa using List.min?_eq_some_iff.1 h

@[emot_lemma]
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

@[emot_lemma]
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

@[emot_lemma]
theorem best_index_spec {worse : Nat → Nat → Prop} [∀ a b, Decidable (worse a b)] {n r : Nat}
    (h : (List.range n).foldl (fun b x => if worse b x then x else b) 0 = r)
    (order : ∀ x y z, ¬worse x x ∧ (worse x y → worse y z → worse x z) ∧
      (worse x z → worse x y ∨ worse y z)) :
    (r < n ∨ r = 0) ∧ (∀ i, i < n → ¬worse r i) ∧ ∀ i, i < r → worse i r := by
  obtain ⟨mem, _, best, first⟩ := fold_best_spec h order
  refine ⟨by grind, by simpa using best, ?_⟩
  rw [List.find?_cons] at first
  split at first <;> simp at first <;> grind

@[emot_lemma]
theorem fold_max_spec {α} [Max α] [LE α] [Std.IsLinearOrder α] [Std.LawfulOrderMax α] {l : List α} {a r}
    (h : l.foldl max a = r) : (r = a ∨ r ∈ l) ∧ a ≤ r ∧ ∀ x ∈ l, x ≤ r := by
  simpa using (List.max?_eq_some_iff (xs := a :: l)).1 (congrArg some h)

@[emot_lemma]
theorem fold_min_spec {α} [Min α] [LE α] [Std.IsLinearOrder α] [Std.LawfulOrderMin α] {l : List α} {a r}
    (h : l.foldl min a = r) : (r = a ∨ r ∈ l) ∧ r ≤ a ∧ ∀ x ∈ l, r ≤ x := by
  simpa using (List.min?_eq_some_iff (xs := a :: l)).1 (congrArg some h)

@[emot_lemma]
theorem merge_sort_spec {α} {le : α → α → Prop} [∀ a b, Decidable (le a b)] {l r : List α}
    (h : l.mergeSort (fun a b => le a b) = r)
    (order : ∀ x y z, (le x y → le y z → le x z) ∧ (le x y ∨ le y x)) :
    r.Pairwise le ∧ r.Perm l ∧ l.Perm r ∧ r.length = l.length ∧ (∀ x, x ∈ r ↔ x ∈ l) ∧
      (r.Nodup ↔ l.Nodup) := by
  have p : r.Perm l := h ▸ List.mergeSort_perm ..
  refine ⟨?_, p, p.symm, p.length_eq, fun _ => p.mem_iff, p.nodup_iff⟩
  simpa [h] using List.pairwise_mergeSort (le := fun a b => le a b)
    (fun x y z => by simpa using (order x y z).1) (fun x y => by simpa using (order x y x).2) l

@[emot_lemma]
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

@[emot_lemma]
theorem filter_spec {α} {p : α → Bool} {l r : List α} (h : l.filter p = r) :
    (∀ x, x ∈ r ↔ x ∈ l ∧ p x) ∧ r.Sublist l ∧ r.length = l.countP p ∧ r.length ≤ l.length := by
  subst h; simp [List.countP_eq_length_filter, List.length_filter_le]

@[emot_lemma]
theorem tabulate_array_spec {α} [Inhabited α] {n : Nat} {f : Nat → α} {r} (h : (Array.range n).map f = r) :
    r.size = n ∧ ∀ i, i < n → r[i]! = f i := by
  subst h; exact ⟨by simp, fun i h => by simp [h]⟩

@[emot_lemma]
theorem tabulate_list_spec {α} [Inhabited α] {n : Nat} {f : Nat → α} {r} (h : (List.range n).map f = r) :
    r.length = n ∧ ∀ i, i < n → r[i]! = f i := by
  subst h; exact ⟨by simp, fun i h => by simp [h]⟩

@[emot_lemma]
theorem map_array_spec {α β} [Inhabited α] [Inhabited β] {a : Array α} {f : α → β} {r} (h : a.map f = r) :
    r.size = a.size ∧ ∀ i, i < a.size → r[i]! = f a[i]! := by
  subst h; exact ⟨by simp, fun i h => by simp [h]⟩

@[emot_lemma]
theorem map_list_spec {α β} [Inhabited α] [Inhabited β] {l : List α} {f : α → β} {r} (h : l.map f = r) :
    r.length = l.length ∧ ∀ i, i < l.length → r[i]! = f l[i]! := by
  subst h; exact ⟨by simp, fun i h => by simp [h]⟩

@[emot_lemma]
theorem sum_bounds_members {l : List Nat} {r} (h : l.sum = r) : ∀ x ∈ l, x ≤ r := by
  induction l generalizing r <;> grind

@[emot_lemma]
theorem filter_lengths_add {α} {p q : α → Bool} {l : List α} (h : ∀ x, q x = !p x) :
    (l.filter p).length + (l.filter q).length = l.length := by
  induction l <;> grind

@[emot_lemma]
theorem filters_perm {α} {p q : α → Bool} {l : List α} (h : ∀ x, q x = !p x) :
    (l.filter p ++ l.filter q).Perm l := by
  rw [funext h]; exact List.filter_append_perm p l

@[emot_lemma]
theorem counts_add_le {α} [BEq α] [LawfulBEq α] (l : List α) (x y : α) :
    x = y ∨ l.count x + l.count y ≤ l.length := by
  induction l <;> grind

@[emot_lemma]
theorem covers_range_length {l : List Nat} {n : Nat} (h : ∀ i, i < n → i ∈ l) : n ≤ l.length := by
  induction n generalizing l with
  | zero => omega
  | succ n ih =>
    have := ih (l := l.erase n) fun i _ => (List.mem_erase_of_ne (by omega)).2 (h i (by omega))
    have := h n; grind

@[emot_lemma, emot_logic]
theorem length_filter_eq_count {α} [BEq α] [LawfulBEq α] [DecidableEq α] (l : List α) (x : α) :
    (l.filter (· = x)).length = l.count x := by
  induction l <;> grind

@[emot_lemma]
theorem mem_growing_fold {α β} {f : List β → α → List β} {l : List α} {start : List β} {b : β}
    (h : b ∈ start) (grows : ∀ acc x, b ∈ acc → b ∈ f acc x) : b ∈ l.foldl f start := by
  induction l generalizing start with
  | nil => exact h
  | cons x l ih => exact ih (grows _ x h)

@[emot_lemma, emot_logic]
theorem array_foldl_eq {α β} (f : β → α → β) (b : β) (a : Array α) : a.foldl f b = a.toList.foldl f b :=
  (Array.foldl_toList ..).symm

@[emot_lemma, emot_logic]
theorem array_count_eq {α} [BEq α] (a : Array α) (x : α) : a.count x = a.toList.count x := by
  cases a; simp

@[emot_lemma, emot_logic]
theorem same_counts_iff {α} [BEq α] [LawfulBEq α] {l m : List α} : (∀ x, l.count x = m.count x) ↔ l.Perm m :=
  List.perm_iff_count.symm

@[emot_lemma, emot_logic]
theorem all_of_array {α} (l : List α) (p : α → Bool) : l.toArray.all p 0 l.length = l.all p := by simp

@[emot_lemma, emot_logic]
theorem any_of_array {α} (l : List α) (p : α → Bool) : l.toArray.any p 0 l.length = l.any p := by simp

@[emot_lemma]
theorem snoc_induction {α} {motive : List α → Prop} (nil : motive [])
    (snoc : ∀ l x, motive l → motive (l ++ [x])) (l : List α) : motive l := by
  rw [← l.reverse_reverse]
  induction l.reverse with
  | nil => exact nil
  | cons x l ih => simpa using snoc _ x ih

@[emot_lemma]
theorem consecutive_even (n : Nat) : n * (n + 1) % 2 = 0 := by
  induction n <;> grind

@[emot_lemma]
theorem mul_signs (a b : Int) :
    (a * b < 0 ↔ a < 0 ∧ 0 < b ∨ 0 < a ∧ b < 0) ∧ (a * b = 0 ↔ a = 0 ∨ b = 0) := by
  have := @Int.mul_pos a b; have := @Int.mul_neg_of_neg_of_pos a b
  have := @Int.mul_neg_of_pos_of_neg a b; have := @Int.mul_pos_of_neg_of_neg a b
  have := @Int.mul_eq_zero a b
  omega

@[emot_lemma]
theorem square_root_spec {n r : Nat} (h : Nat.sqrt n = r) : r * r ≤ n ∧ n < (r + 1) * (r + 1) :=
  h ▸ ⟨Nat.sqrt_le n, Nat.lt_succ_sqrt n⟩

@[emot_lemma]
theorem gcd_spec {a b r : Nat} (h : Nat.gcd a b = r) :
    r ∣ a ∧ r ∣ b ∧ a % r = 0 ∧ b % r = 0 ∧ (0 < a ∨ 0 < b → 0 < r) ∧ (∀ d, d ∣ a → d ∣ b → d ∣ r) ∧
      ∀ d, a % d = 0 → b % d = 0 → 0 < r → d ≤ r := by
  subst h
  simp only [← Nat.dvd_iff_mod_eq_zero]
  exact ⟨a.gcd_dvd_left b, a.gcd_dvd_right b, a.gcd_dvd_left b, a.gcd_dvd_right b, Nat.gcd_pos_iff.2,
    fun _ => Nat.dvd_gcd, fun _ x y pos => Nat.le_of_dvd pos (Nat.dvd_gcd x y)⟩

end_tentatively

end Emot.Library
