module
public import Emot.Library.Roles
public import Emot.Library.Tentative
/- Rewrites between ways of saying one thing, above all by member and by position. -/
public section
namespace Emot.Library
set_option linter.deprecated false

tentatively

@[emot_lemma, emot_logic]
theorem mem_int_range {lo x : Int} {n : Nat} :
    x ∈ (List.range n).map (fun k : Nat => lo + k) ↔ lo ≤ x ∧ x < lo + n := by
  simp only [List.mem_map, List.mem_range]
  exact ⟨fun ⟨k, _, _⟩ => by omega, fun _ => ⟨(x - lo).toNat, by omega, by omega⟩⟩

@[emot_lemma, emot_logic]
theorem string_mk_eq (l : List Char) : String.mk l = String.ofList l := rfl

@[emot_lemma, emot_logic]
theorem string_data_eq (s : String) : s.data = s.toList := rfl

@[emot_lemma, emot_logic]
theorem string_length_eq (s : String) : s.length = s.toList.length := by
  first | rfl | exact String.length_toList.symm

@[emot_lemma, emot_logic]
theorem list_get_eq {α} [Inhabited α] (l : List α) (i : Nat) (h : i < l.length) : l[i] = l[i]! := by
  simp [h]

@[emot_lemma, emot_logic]
theorem array_get_eq {α} [Inhabited α] (a : Array α) (i : Nat) (h : i < a.size) : a[i] = a[i]! := by
  simp [h]

@[emot_lemma, emot_positions]
theorem mem_by_index {α} [Inhabited α] {l : List α} {x : α} :
    x ∈ l ↔ ∃ i, i < l.length ∧ l[i]! = x := by
  rw [List.mem_iff_getElem]
  exact exists_congr fun i => ⟨fun ⟨h, e⟩ => by simp [h, e], fun ⟨h, e⟩ => ⟨h, by simpa [h] using e⟩⟩

@[emot_lemma, emot_positions]
theorem array_mem_by_index {α} [Inhabited α] {a : Array α} {x : α} :
    x ∈ a ↔ ∃ i, i < a.size ∧ a[i]! = x := by
  rw [Array.mem_iff_getElem]
  exact exists_congr fun i => ⟨fun ⟨h, e⟩ => by simp [h, e], fun ⟨h, e⟩ => ⟨h, by simpa [h] using e⟩⟩

@[emot_lemma, emot_quantifiers]
theorem all_by_index {α} [Inhabited α] {l : List α} {p : α → Prop} :
    (∀ x ∈ l, p x) ↔ ∀ i, i < l.length → p l[i]! := by
  simp only [mem_by_index]; exact ⟨fun h i hi => h _ ⟨i, hi, rfl⟩, fun h _ ⟨i, hi, e⟩ => e ▸ h i hi⟩

@[emot_lemma, emot_quantifiers]
theorem any_by_index {α} [Inhabited α] {l : List α} {p : α → Prop} :
    (∃ x ∈ l, p x) ↔ ∃ i, i < l.length ∧ p l[i]! := by
  simp only [mem_by_index]
  exact ⟨fun ⟨_, ⟨i, hi, e⟩, h⟩ => ⟨i, hi, e ▸ h⟩, fun ⟨i, hi, h⟩ => ⟨_, ⟨i, hi, rfl⟩, h⟩⟩

@[emot_lemma, emot_quantifiers]
theorem array_all_by_index {α} [Inhabited α] {a : Array α} {p : α → Prop} :
    (∀ x ∈ a, p x) ↔ ∀ i, i < a.size → p a[i]! := by
  simpa only [Array.mem_toList_iff, Array.length_toList, Array.getElem!_toList]
    using all_by_index (l := a.toList) (p := p)

@[emot_lemma, emot_quantifiers]
theorem array_any_by_index {α} [Inhabited α] {a : Array α} {p : α → Prop} :
    (∃ x ∈ a, p x) ↔ ∃ i, i < a.size ∧ p a[i]! := by
  simpa only [Array.mem_toList_iff, Array.length_toList, Array.getElem!_toList]
    using any_by_index (l := a.toList) (p := p)

@[emot_lemma, emot_slices]
theorem all_take_by_index {α} [Inhabited α] {l : List α} {n : Nat} {p : α → Prop} :
    (∀ x ∈ l.take n, p x) ↔ ∀ i, i < n → i < l.length → p l[i]! := by
  rw [all_by_index]; exact forall_congr' fun i => by grind

@[emot_lemma, emot_slices]
theorem all_drop_by_index {α} [Inhabited α] {l : List α} {n : Nat} {p : α → Prop} :
    (∀ x ∈ l.drop n, p x) ↔ ∀ i, n ≤ i → i < l.length → p l[i]! := by
  rw [all_by_index]
  exact ⟨fun h i _ _ => by have := h (i - n); grind, fun h i _ => by have := h (n + i); grind⟩

@[emot_lemma, emot_slices]
theorem all_extract_by_index {α} [Inhabited α] {a : Array α} {lo hi : Nat} {p : α → Prop} :
    (∀ x ∈ a.extract lo hi, p x) ↔ ∀ i, lo ≤ i → i < hi → i < a.size → p a[i]! := by
  rw [array_all_by_index]
  exact ⟨fun h i _ _ _ => by have := h (i - lo); grind, fun h i _ => by have := h (lo + i); grind⟩

@[emot_lemma, emot_slices]
theorem all_zip_by_index {α} [Inhabited α] {l : List α} {p : α × Nat → Prop} :
    (∀ x ∈ l.zipIdx, p x) ↔ ∀ i, i < l.length → p (l[i]!, i) := by
  rw [all_by_index]; exact forall_congr' fun i => by grind

@[emot_lemma, emot_slices]
theorem any_zip_by_index {α} [Inhabited α] {l : List α} {p : α × Nat → Prop} :
    (∃ x ∈ l.zipIdx, p x) ↔ ∃ i, i < l.length ∧ p (l[i]!, i) := by
  rw [any_by_index]; exact exists_congr fun i => by grind

@[emot_lemma, emot_quantifiers]
theorem pairwise_by_index {α} [Inhabited α] {l : List α} {R : α → α → Prop} :
    l.Pairwise R ↔ ∀ i j, i < j → j < l.length → R l[i]! l[j]! := by
  rw [List.pairwise_iff_getElem]; exact forall_congr' fun i => forall_congr' fun j => by grind

@[emot_lemma, emot_quantifiers]
theorem nodup_by_index {α} [Inhabited α] {l : List α} :
    l.Nodup ↔ ∀ i j, i < j → j < l.length → l[i]! ≠ l[j]! := pairwise_by_index

@[emot_lemma]
theorem eq_by_index {α} [Inhabited α] {l m : List α} :
    l = m ↔ l.length = m.length ∧ ∀ i, i < l.length → l[i]! = m[i]! :=
  ⟨fun h => by simp [h], fun ⟨e, h⟩ => List.ext_getElem e fun i _ _ => by have := h i; grind⟩

@[emot_lemma, emot_positions]
theorem nil_by_length {α} {l : List α} : l = [] ↔ l.length = 0 := by simp

@[emot_lemma, emot_step]
theorem take_succ_eq {α} [Inhabited α] (l : List α) (i : Nat) (h : i < l.length) :
    l.take (i + 1) = l.take i ++ [l[i]!] := by
  simp [h]

@[emot_lemma]
theorem drop_eq_cons {α} [Inhabited α] (l : List α) (i : Nat) (h : i < l.length) :
    l.drop i = l[i]! :: l.drop (i + 1) := by
  simp [h]

@[emot_lemma]
theorem read_after_write {α} [Inhabited α] (a : Array α) (i k : Nat) (x : α) :
    (a.set! i x)[k]! = if i = k ∧ k < a.size then x else a[k]! := by grind

@[emot_lemma, emot_logic]
theorem cons_eq_drop {α} [Inhabited α] {x : α} {rest l : List α} {i : Nat} :
    x :: rest = l.drop i ↔ i < l.length ∧ x = l[i]! ∧ rest = l.drop (i + 1) := by
  by_cases h : i < l.length
  · rw [List.drop_eq_getElem_cons h, List.cons.injEq]; simp [h]
  · simp [h, List.drop_eq_nil_of_le (Nat.le_of_not_lt h)]

@[emot_lemma, emot_logic]
theorem nil_eq_drop {α} {l : List α} {i : Nat} : [] = l.drop i ↔ l.length ≤ i := by simp

@[emot_lemma, emot_logic]
theorem int_multiple_iff {n d : Int} : (∃ k, n = d * k) ↔ n % d = 0 := Int.dvd_iff_emod_eq_zero

@[emot_lemma, emot_logic]
theorem nat_multiple_iff {n d : Nat} : (∃ k, n = d * k) ↔ n % d = 0 := Nat.dvd_iff_mod_eq_zero

@[emot_lemma, emot_logic]
theorem length_filter_eq_count {α} [BEq α] [LawfulBEq α] [DecidableEq α] (l : List α) (x : α) :
    (l.filter (· = x)).length = l.count x := by
  induction l <;> grind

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

end_tentatively

end Emot.Library
