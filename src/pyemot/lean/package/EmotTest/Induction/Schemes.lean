import Emot.Prove.Rules
import EmotTest.Harness
/- Each kind of recursion gets its scheme, with the variables that change generalised. -/
namespace EmotTest.Schemes

def skip {α : Type} : Nat → List α → List α
  | 0, xs => xs
  | _ + 1, [] => []
  | n + 1, _ :: xs => skip n xs

example {α : Type} (n : Nat) (xs : List α) : (skip n xs).length = xs.length - n := by
  search_proves "equations"

def digits (n : Nat) : List Nat := if n = 0 then [] else n % 10 :: digits (n / 10)

def value : List Nat → Nat
  | [] => 0
  | d :: ds => d + 10 * value ds

example (n : Nat) : value (digits n) = n := by search_proves "equations"

inductive Balanced : List Bool → Prop
  | nil : Balanced []
  | wrap {xs} : Balanced xs → Balanced (true :: xs ++ [false])
  | join {xs ys} : Balanced xs → Balanced ys → Balanced (xs ++ ys)

example (xs : List Bool) (h : Balanced xs) : xs.count true = xs.count false := by search_proves "equations"

inductive Heap | empty | node (top : Nat) (left right : Heap)

def Heap.items : Heap → List Nat
  | .empty => []
  | .node top l r => top :: (l.items ++ r.items)

def Heap.swapped : Heap → Heap
  | .empty => .empty
  | .node top l r => if top % 2 = 0 then .node top r l else .node top l r

inductive Ordered : Heap → Prop
  | empty : Ordered .empty
  | node {top l r} : Ordered l → Ordered r → (∀ x ∈ l.items ++ r.items, top ≤ x) → Ordered (.node top l r)

example (heap : Heap) (h : Ordered heap) : Ordered heap.swapped := by search_proves "equations"

inductive Folder | mk (size : Nat) (inside : List Folder)

mutual
def Folder.total : Folder → Nat
  | .mk size inside => size + totals inside
def totals : List Folder → Nat
  | [] => 0
  | f :: fs => f.total + totals fs
end

mutual
def Folder.sizes : Folder → List Nat
  | .mk size inside => size :: allSizes inside
def allSizes : List Folder → List Nat
  | [] => []
  | f :: fs => f.sizes ++ allSizes fs
end

example (f : Folder) : f.sizes.sum = f.total := by search_proves "equations"

mutual
def ours : Nat → Bool
  | 0 => true
  | n + 1 => theirs n
def theirs : Nat → Bool
  | 0 => false
  | n + 1 => ours n
end

example (n : Nat) (h : ours n = true) : n % 2 = 0 := by search_proves "equations"

inductive Bracket | team | game (left right : Bracket)

def Bracket.teams : Bracket → Nat
  | .team => 1
  | .game l r => l.teams + r.teams

def Bracket.rounds : Bracket → Nat
  | .team => 0
  | .game l r => max l.rounds r.rounds + 1

example (b : Bracket) : b.teams ≤ 2 ^ b.rounds := by search_proves "equations"

#guard_msgs (drop warning) in
set_option maxHeartbeats 5000 in
example (n : Nat) (xs : List Nat) : (skip n xs).length + n = xs.length := by
  search_fails "equations"
  sorry

end EmotTest.Schemes
