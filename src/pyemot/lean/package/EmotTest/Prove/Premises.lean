import Emot.Prove.Rules
import EmotTest.Harness
/- Premises come from the library and from the file, and the file's proofs carry over by analogy. -/
set_option maxHeartbeats 20000

/-- info: apply Nat.gcd_assoc -/
#guard_msgs in
example (a b c : Nat) : (a.gcd b).gcd c = a.gcd (b.gcd c) := by search_proves? "premises"

opaque sealed : Nat → Nat
opaque opened : Nat → Option Nat
axiom round_trip (n : Nat) : opened (sealed n) = some n

theorem opened_sealed (n : Nat) : opened (sealed n) = some n := round_trip n

-- The left side of the theorem is not in the goal, so it has to be stated at the goal's terms.
example (a b : Nat) (h : sealed a = sealed b) : a = b := by search_proves "premises"

opaque grow : Nat → Nat
opaque shrink : Nat → Nat
axiom grow_facts (n : Nat) : grow (grow (n + 17)) = n
axiom shrink_facts (n : Nat) : shrink (shrink (n + 17)) = n

theorem grow_twice (n : Nat) : grow (grow (n + 17)) = n := grow_facts n
theorem shrink_twice (n : Nat) : shrink (shrink (n + 17)) = n := shrink_facts n

theorem grow_onto (n : Nat) : ∃ m, grow m = n := by exact ⟨grow (n + 17), grow_twice n⟩

/-- info: exact ⟨shrink (k + 17), shrink_twice k⟩ -/
#guard_msgs in
example (k : Nat) : ∃ m, shrink m = k := by search_proves? "premises"
