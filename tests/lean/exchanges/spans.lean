structure Span where
  lo : Nat
  hi : Nat
  deriving Repr, DecidableEq

/-- Adds a span to sorted, separate spans, joining those that it touches. -/
def addSpan (s : Span) (spans : List Span) : List Span :=
  sorry

def Covers (spans : List Span) (x : Nat) : Prop := ∃ s ∈ spans, s.lo ≤ x ∧ x ≤ s.hi

theorem addSpan_covers (s : Span) (spans : List Span) (x : Nat) :
    Covers (addSpan s spans) x ↔ Covers (s :: spans) x := by
  sorry

def Separate (spans : List Span) : Prop :=
  (∀ s ∈ spans, s.lo ≤ s.hi) ∧ spans.Pairwise fun a b => a.hi < b.lo

theorem addSpan_separate (s : Span) (spans : List Span) (hs : s.lo ≤ s.hi) (h : Separate spans) :
    Separate (addSpan s spans) := by
  sorry
