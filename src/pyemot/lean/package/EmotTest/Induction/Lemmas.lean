import Emot.Prove.Rules
import EmotTest.Harness
/- The lemmas that an induction needs are found, named and written out, and only those. -/
namespace EmotTest.Lemmas

inductive Stack (α : Type u) | empty | push (top : α) (rest : Stack α)

def onto : Stack α → Stack α → Stack α
  | .empty, t => t
  | .push a s, t => .push a (onto s t)

def depth : Stack α → Nat
  | .empty => 0
  | .push _ s => depth s + 1

def flipped : Stack α → Stack α
  | .empty => .empty
  | .push a s => onto (flipped s) (.push a .empty)

-- A law from enumeration.
/--
info: theorem depth_onto {α : Type _} (xs ys : Stack α) :
    depth (onto xs ys) = depth xs + depth ys := by
  induction xs <;> grind [depth, onto]
induction s <;> simp_all [depth, flipped, depth_onto]
-/
#guard_msgs in
example (s : Stack α) : depth (flipped s) = depth s := by search_proves? "equations"

-- A lemma in scope is used, and not proved again.
theorem stacked (s t : Stack α) : depth (onto s t) = depth s + depth t := by
  induction s <;> simp_all [onto, depth] <;> omega

/-- info: induction s <;> simp_all [depth, flipped, stacked] -/
#guard_msgs in
example (s : Stack α) : depth (flipped s) = depth s := by search_proves? "equations"

-- An accumulator.
def product : List Nat → Nat
  | [] => 1
  | x :: xs => x * product xs

def productFrom (acc : Nat) : List Nat → Nat
  | [] => acc
  | x :: xs => productFrom (acc * x) xs

example (xs : List Nat) : productFrom 1 xs = product xs := by search_proves "equations"

-- An accumulator with no plain function beside it is taken out of the call.
def oddsFrom : Nat → Nat → Nat
  | 0, acc => acc
  | n + 1, acc => oddsFrom n (acc + (2 * n + 1))

example (n : Nat) : oddsFrom n 0 = n * n := by search_proves "equations"

-- Commutativity, by ordered rewriting.
inductive Tally | none | more (t : Tally)

def plus : Tally → Tally → Tally
  | .none, b => b
  | .more a, b => .more (plus a b)

example (a b c : Tally) : plus a (plus b c) = plus c (plus b a) := by search_proves "equations"

-- With no addition to state a law in, a constructor is moved outwards.
def tally : Stack α → Tally
  | .empty => .none
  | .push _ s => .more (tally s)

example (s t : Stack α) : tally (onto s t) = tally (onto t s) := by search_proves "equations"

-- The law for a machine needs the machine's own recursion, which is not the first scheme.
inductive Wiring | part (ohms : Nat) | series (a b : Wiring)
inductive Key | enter (n : Nat) | add

def Wiring.ohms : Wiring → Nat
  | .part n => n
  | .series a b => a.ohms + b.ohms

def Wiring.keys : Wiring → List Key
  | .part n => [.enter n]
  | .series a b => a.keys ++ b.keys ++ [.add]

def press : List Key → List Nat → List Nat
  | [], shown => shown
  | .enter n :: keys, shown => press keys (n :: shown)
  | .add :: keys, b :: a :: shown => press keys ((a + b) :: shown)
  | _ :: keys, shown => press keys shown

example (w : Wiring) : press w.keys [] = [w.ohms] := by search_proves "equations"

-- A conditional lemma, by generalising the stuck case.
def enqueue (p : Nat) : List Nat → List Nat
  | [] => [p]
  | q :: qs => if q < p then p :: q :: qs else q :: enqueue p qs

def schedule : List Nat → List Nat
  | [] => []
  | p :: ps => enqueue p (schedule ps)

example (ps : List Nat) : (schedule ps).Pairwise (· ≥ ·) := by search_proves "equations"

example (ps : List Nat) : (schedule ps).Perm ps := by search_proves "equations"

end EmotTest.Lemmas
