/- Dynamic programs for the best of a list's runs, pairs or subsequences, each with the theorem that it is the best. -/
namespace Emot.Optima

def runsTemplate : String :=
"/-- The greatest sum of a run that starts the list and may be empty, and that of any run with an element. -/
def bestRuns (xs : List Int) : Int × Option Int :=
  xs.foldr (init := (0, none)) fun x (front, best) =>
    (max 0 (x + front), some (max (x + front) (best.getD (x + front))))

theorem bestRuns_front (xs : List Int) :
    (∃ n ≤ xs.length, (xs.take n).sum = (bestRuns xs).1) ∧ ∀ n, (xs.take n).sum ≤ (bestRuns xs).1 := by
  induction xs with
  | nil => simp [bestRuns]
  | cons x xs ih =>
    obtain ⟨⟨n, _, _⟩, most⟩ := ih
    rw [show (bestRuns (x :: xs)).1 = max 0 (x + (bestRuns xs).1) from rfl]
    constructor
    · by_cases 0 ≤ x + (bestRuns xs).1
      · exact ⟨n + 1, by simpa, by simp; omega⟩
      · exact ⟨0, by simp, by simp; omega⟩
    · rintro (_ | k)
      · simp; omega
      · have := most k; simp; omega

theorem bestRuns_spec {xs : List Int} {found} (h : (bestRuns xs).2 = found) :
    xs = [] ∧ found = none ∨ ∃ i n, 0 < n ∧ i + n ≤ xs.length ∧ found = some ((xs.drop i).take n).sum ∧
      ∀ j m, 0 < m → j < xs.length → ((xs.drop j).take m).sum ≤ ((xs.drop i).take n).sum := by
  induction xs generalizing found with
  | nil => exact .inl ⟨rfl, h.symm⟩
  | cons x xs ih =>
    obtain ⟨⟨k, _, front⟩, most⟩ := bestRuns_front xs
    replace h : some (max (x + (bestRuns xs).1) ((bestRuns xs).2.getD (x + (bestRuns xs).1))) = found := h
    subst h
    right
    rcases ih rfl with ⟨rfl, _⟩ | ⟨i, n, _, _, rest, best⟩
    · exact ⟨0, 1, by simp, by simp, by simp [bestRuns], by rintro (_ | j) (_ | m) <;> simp⟩
    by_cases ((xs.drop i).take n).sum ≤ x + (bestRuns xs).1
    case' pos => exists 0, k + 1
    case' neg => exists i + 1, n
    all_goals
      refine ⟨by omega, by simp; omega, by simp [rest]; omega, ?_⟩
      rintro (_ | j) (_ | m) _ _ <;> try contradiction
      · have := most m; simp; omega
      · have := best j (m + 1) (by omega) (by simp_all); simp; omega

theorem infix_iff_slice {α : Type} {s xs : List α} : s <:+: xs ↔ ∃ i n, (xs.drop i).take n = s :=
  ⟨fun ⟨front, _, h⟩ => ⟨front.length, s.length, by simp [← h]⟩,
    fun ⟨_, _, h⟩ => h ▸ (List.take_prefix ..).isInfix.trans (List.drop_suffix ..).isInfix⟩"

/-- `Score` stands for `Nat` or `Int`. -/
def pairTemplate : String :=
"/-- The best partner for an earlier element, and the greatest score of an element with a later one. -/
def bestPair {α : Type} (score : α → α → Score) (pick : α → α → α) (xs : List α) : Option α × Option Score :=
  xs.foldr (init := (none, none)) fun x (partner, best) =>
    match partner with
    | none => (some x, none)
    | some y => (some (pick x y), some (max (score x y) (best.getD (score x y))))

theorem bestPair_spec {α : Type} [Inhabited α] (score : α → α → Score) (pick : α → α → α) (xs : List α)
    (picks : ∀ a b, pick a b = a ∨ pick a b = b)
    (better : ∀ x a b, score x a ≤ score x (pick a b) ∧ score x b ≤ score x (pick a b)) :
    (xs = [] ∧ (bestPair score pick xs).1 = none ∨ ∃ j < xs.length, (bestPair score pick xs).1 = some xs[j]! ∧
      ∀ x, ∀ l < xs.length, score x xs[l]! ≤ score x xs[j]!) ∧
    (xs.length < 2 ∧ (bestPair score pick xs).2 = none ∨
      ∃ i j, i < j ∧ j < xs.length ∧ (bestPair score pick xs).2 = some (score xs[i]! xs[j]!) ∧
        ∀ k l, k < l → l < xs.length → score xs[k]! xs[l]! ≤ score xs[i]! xs[j]!) := by
  induction xs with
  | nil => simp [bestPair]
  | cons x xs ih =>
    obtain ⟨⟨rfl, _⟩ | ⟨p, _, partner, most⟩, rest⟩ := ih
    · simp [bestPair]
    rw [bestPair, List.foldr_cons, ← bestPair]
    simp only [partner]
    refine ⟨.inr ?_, .inr ?_⟩
    · rcases picks x xs[p]! with e | e
      case' inl => exists 0
      case' inr => exists p + 1
      all_goals
        refine ⟨by simp <;> omega, by simp only [e, List.getElem!_cons_zero, List.getElem!_cons_succ], ?_⟩
        rintro z (_ | l) _ <;> simp only [List.getElem!_cons_zero, List.getElem!_cons_succ, List.length_cons] at *
        · have := better z x xs[p]!; rw [e] at this; omega
        · have := most z l (by omega); have := better z x xs[p]!; rw [e] at this; omega
    rcases rest with ⟨_, found⟩ | ⟨i, j, _, _, found, best⟩
    case' inr => by_cases score xs[i]! xs[j]! ≤ score x xs[p]!
    case' inl | pos => exists 0, p + 1
    case' neg => exists i + 1, j + 1
    all_goals
      simp only [found, List.getElem!_cons_zero, List.getElem!_cons_succ, List.length_cons, Option.getD, Option.some.injEq]
      refine ⟨by omega, by omega, by omega, ?_⟩
      rintro (_ | k) (_ | l) _ _ <;> simp only [List.getElem!_cons_zero, List.getElem!_cons_succ] <;> try omega
      all_goals first | (have := most x l (by omega); omega) | (have := best k l (by omega) (by omega); omega)"

def chainTemplate : String :=
"/-- The greatest number that a table has for an element that passes a test. -/
def longestWhere {α : Type} (test : α → Prop) [DecidablePred test] (table : List (α × Nat)) : Nat :=
  table.foldr (fun (y, length) best => if test y then max length best else best) 0

/-- Each element with the length of the longest chain that it starts. -/
def chainLengths {α : Type} (before : α → α → Prop) [DecidableRel before] (xs : List α) : List (α × Nat) :=
  xs.foldr (fun x later => (x, longestWhere (before x) later + 1) :: later) []

/-- The length of the longest subsequence in which each element is `before` the next. -/
def longestChain {α : Type} (before : α → α → Prop) [DecidableRel before] (xs : List α) : Nat :=
  longestWhere (fun _ => True) (chainLengths before xs)

theorem chainLengths_spec {α : Type} {before : α → α → Prop} [DecidableRel before]
    (trans : ∀ x y z, before x y → before y z → before x z) (xs : List α)
    (test : α → Prop) [DecidablePred test] (up : ∀ y z, test y → before y z → test z) :
    (∃ s : List α, s.Sublist xs ∧ s.Pairwise before ∧ (∀ y ∈ s, test y) ∧
      s.length = longestWhere test (chainLengths before xs)) ∧
    ∀ s : List α, s.Sublist xs → s.Pairwise before → (∀ y ∈ s, test y) →
      s.length ≤ longestWhere test (chainLengths before xs) := by
  induction xs generalizing test with
  | nil => simp [chainLengths, longestWhere]
  | cons x xs ih =>
    obtain ⟨⟨s, sub, hs⟩, without⟩ := ih test up
    obtain ⟨⟨t, sub', ht⟩, after⟩ := ih (before x) (trans x)
    rw [show longestWhere test (chainLengths before (x :: xs)) = if test x then
      max (longestWhere (before x) (chainLengths before xs) + 1) (longestWhere test (chainLengths before xs))
      else longestWhere test (chainLengths before xs) from rfl]
    clear ih trans
    constructor
    · by_cases test x ∧ s.length ≤ t.length
      · exact ⟨x :: t, by simpa, .cons ht.2.1 ht.1, by grind, by grind⟩
      · exact ⟨s, sub.cons x, hs.1, hs.2.1, by grind⟩
    · rintro u (_ | _) chain passes
      · have := without u ‹_› chain passes; split <;> omega
      · rw [List.pairwise_cons] at chain
        have := after _ ‹_› chain.2 chain.1
        simp [passes x]; omega

theorem longestChain_spec {α : Type} {before : α → α → Prop} [DecidableRel before] {xs : List α} {n}
    (h : longestChain before xs = n) (trans : ∀ x y z, before x y → before y z → before x z) :
    (∃ s : List α, s.Sublist xs ∧ s.Pairwise before ∧ s.length = n) ∧
      ∀ s : List α, s.Sublist xs → s.Pairwise before → s.length ≤ n := by
  simpa [← h, longestChain] using chainLengths_spec trans xs (fun _ => True) (by simp)"

def commonTemplate : String :=
"/-- The row for one more element at the front of the first list, from the row without it. -/
def commonRow {α : Type} [DecidableEq α] (x : α) : List α → List Nat → List Nat
  | [], _ => []
  | y :: ys, old =>
    let new := commonRow x ys old.tail
    max (max (old.headD 0) (new.headD 0)) (if x = y then old.tail.headD 0 + 1 else 0) :: new

/-- For each suffix of `ys`, the length of the longest subsequence that it shares with `xs`. -/
def commonLengths {α : Type} [DecidableEq α] (xs ys : List α) : List Nat :=
  xs.foldr (commonRow · ys) []

theorem commonLengths_tail {α : Type} [DecidableEq α] (xs ys : List α) (y : α) :
    (commonLengths xs (y :: ys)).tail = commonLengths xs ys := by
  induction xs <;> simp_all [commonLengths, commonRow]

theorem commonLengths_spec {α : Type} [DecidableEq α] {xs ys : List α} {n} (h : (commonLengths xs ys).headD 0 = n) :
    (∃ s : List α, s.Sublist xs ∧ s.Sublist ys ∧ s.length = n) ∧
      ∀ s : List α, s.Sublist xs → s.Sublist ys → s.length ≤ n := by
  induction xs generalizing ys n with
  | nil => simp [← h, commonLengths]
  | cons x xs outer =>
    induction ys generalizing n with
    | nil => simp +contextual [← h, commonLengths, commonRow]
    | cons y ys inner =>
      obtain ⟨⟨a, a1, a2, _⟩, noX⟩ := outer (ys := y :: ys) rfl
      obtain ⟨⟨b, b1, b2, _⟩, noY⟩ := inner rfl
      obtain ⟨⟨c, c1, c2, _⟩, neither⟩ := outer (ys := ys) rfl
      have step (ys) : commonLengths (x :: xs) ys = commonRow x ys (commonLengths xs ys) := rfl
      rw [step, commonRow, commonLengths_tail, ← step, List.headD_cons] at h
      clear outer inner step
      constructor
      · obtain e | e | ⟨rfl, e⟩ : a.length = n ∨ b.length = n ∨ x = y ∧ c.length + 1 = n := by grind
        · exact ⟨a, a1.cons x, a2, e⟩
        · exact ⟨b, b1, b2.cons y, e⟩
        · exact ⟨x :: c, by simpa, by simpa, e⟩
      · intro s left right
        rcases List.sublist_cons_iff.1 left with l | ⟨t, rfl, l⟩
        · have := noX s l right; omega
        rcases List.sublist_cons_iff.1 right with r | ⟨_, ⟨⟩, r⟩
        · have := noY _ left r; omega
        · have := neither t l r; rw [if_pos rfl] at h; rw [List.length_cons]; omega"

/-- What is in the list that doubles with each element, which is how a spec lists all subsequences. -/
def doublingTemplate : String :=
"theorem mem_doubling {α : Type} (xs s : List α) :
    s ∈ xs.foldl (fun all x => all ++ all.map (x :: ·)) [[]] ↔ s.reverse.Sublist xs := by
  rw [List.foldl_eq_foldr_reverse, ← List.reverse_sublist, List.reverse_reverse]
  induction xs.reverse generalizing s <;> grind

theorem mem_subsequences {α : Type} (xs s : List α) :
    s ∈ (xs.foldl (fun all x => all ++ all.map (x :: ·)) [[]]).map List.reverse ↔ s.Sublist xs := by
  simp [mem_doubling, List.reverse_eq_iff]"

end Emot.Optima
