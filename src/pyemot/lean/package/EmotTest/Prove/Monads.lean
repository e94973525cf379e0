import Emot.Prove.Rules
import EmotTest.Harness
/- `do` blocks in `Option`, `Except`, `StateT`, `ReaderT` and their stacks, with loops and recursion. -/
set_option maxHeartbeats 30000

def take (stock n : Nat) : Except String Nat := do
  if n = 0 then throw "nothing"
  unless n ≤ stock do throw "short"
  return stock - n

example (h : take stock n = .ok left) : left < stock := by search_proves

def spend (n : Nat) : ReaderT Nat (StateT Nat (Except String)) Unit := do
  if (← read) < (← get) + n then throw "over"
  modify (· + n)

example (h : ((spend n).run cap).run s = .ok ((), t)) : t ≤ cap := by search_proves

def addUp (xs : List Nat) : Except String Nat := do
  let mut sum := 0
  for x in xs do
    if x = 0 then throw "zero"
    sum := sum + x
  return sum

example (xs : List Nat) (h : addUp xs = .ok n) : n = xs.sum := by search_proves

def halves (xs : List Nat) : Option (List Nat) := do
  let mut out := []
  for x in xs do
    guard (x % 2 = 0)
    out := x / 2 :: out
  return out

example (xs : List Nat) (h : halves xs = some ys) : ys.length = xs.length := by search_proves

def large (xs : Array Nat) : StateM Nat Unit := do
  for x in xs do
    if x > 2 then modify (· + 1)

example (xs : Array Nat) (s : Nat) : ((large xs).run s).2 ≤ s + xs.size := by search_proves

def number : List α → StateM Nat (List (Nat × α))
  | [] => pure []
  | x :: xs => do
    let n ← get
    set (n + 1)
    return (n, x) :: (← number xs)

example (xs : List α) (s : Nat) : ((number xs).run s).2 = s + xs.length := by search_proves

def book (seats : List Nat) : StateT (List Nat) Option Unit := do
  for seat in seats do
    guard (seat ∉ (← get))
    modify (seat :: ·)

example (seats old new : List Nat) (h : (book seats).run old = some ((), new)) : ∀ seat ∈ seats, seat ∈ new := by search_proves

def drain (level : Nat) (draws : List Nat) : Option Nat := draws.foldlM (fun l d => if d ≤ l then some (l - d) else none) level

example (draws : List Nat) (h : drain level draws = some left) : left + draws.sum = level := by search_proves
